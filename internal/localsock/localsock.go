// Package localsock lets Hearth's processes connect to each other through a path inside a private folder, however long
// that path is: by a Unix socket, or on Windows a named pipe.
package localsock

import "net"

// Conn is a connection whose sending half can be closed alone.
type Conn interface {
	net.Conn
	CloseWrite() error
}
