// Package sshconfig reads OpenSSH's client configuration, and works out the settings for one host as ssh does.
//
// [Load] parses the files and their includes into a [Config]. A line that cannot be used gives a [Warning], not an
// error. [Config.Resolve] applies a target, the [Overrides] and the matching blocks, and returns [Settings] with
// defaults filled in and tokens expanded. As in ssh, the first value of an option wins, except for lists.
//
// Resolve may run Match exec commands. [Config.Hosts] and [Config.HostName] run nothing, and so are safe for lists.
// [ParseCommandLine] reads the arguments of a typed ssh.
//
// A Config never changes, so it is safe for concurrent use.
package sshconfig
