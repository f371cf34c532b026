// Package ssh connects to hosts as OpenSSH's client would, and shares each connection between terminals, commands and
// SFTP.
//
// [Pool.Connect] takes the [sshconfig.Settings] of a host, and returns a [Conn]. A Conn is one reference to a shared
// connection, which closes at the last [Conn.Release]. A login asks its questions through a [Prompter].
//
// A Conn starts a [Session] with [Conn.Shell] or [Conn.Exec]. It also provides [Conn.SFTP] for files, [Conn.Runner] for
// the agent, and [Conn.Dial] and [Conn.Listen] for tunnels.
//
// The transport under a Conn is called a link. It is either a login of our own, or the connection of an OpenSSH control
// master. A login that needs a method which only OpenSSH has is passed to the system's ssh. Keep-alives detect a dead
// link, and [Retryable] tells network errors from refusals.
//
// Pools and Conns are safe for concurrent use. Text from a server is sanitized before it goes into a prompt or an
// error.
package ssh
