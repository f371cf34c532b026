// Package master opens sessions and forwards through OpenSSH's control master, as a second ssh would. See PROTOCOL.mux in OpenSSH's source.
//
// It speaks the passenger mode, in which the master is given each session's descriptors. x/crypto has a client for the
// proxy mode, but before OpenSSH 9.9 a master mixes up the channels of the two modes, and the server then ends the connection.
package master

import "errors"

// ErrRefused says that the master or its server refuses to open another session.
var ErrRefused = errors.New("the session was refused")

// Endpoint is a TCP address or, if Path is set, a Unix socket.
type Endpoint struct {
	Host string
	Port int
	Path string
}
