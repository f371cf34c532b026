// Package runner runs single commands without a terminal, and reads and replaces files, on the machine where an agent
// works.
//
// A [Runner] is such a machine. [Local] is this computer, and [OverShell] builds a Runner from any [Commander]. Package
// ssh provides one for a host, and package route for a container or another account. Runners are safe for concurrent
// use.
//
// Each [Command] runs in a fresh shell. When its context or its time limit ends, so does everything that it started,
// unless it was detached as a [Job]. Every Runner removes [ShellSettings] from the environment and adds [Unattended],
// so that commands do not page or prompt.
//
// On Linux, Local runs a Sandboxed command under Landlock and a seccomp filter, which keep it from writing. See
// [Sandbox].
package runner
