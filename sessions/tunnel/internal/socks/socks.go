// Package socks is the server's side of SOCKS 4, 4a and 5, for CONNECT without a login, as ssh -D offers it.
package socks

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"strconv"
)

const connect = 1

var errRequest = errors.New("not a SOCKS request to connect")

// Serve reads a client's request, dials its host:port and tells the client how that went.
// It reads nothing past the request.
func Serve(client io.ReadWriter, dial func(address string) (net.Conn, error)) (net.Conn, error) {
	r := &reader{from: client}
	var address string
	var granted, refused []byte
	switch r.byte() {
	case 4:
		granted, refused = []byte{0, 90, 0, 0, 0, 0, 0, 0}, []byte{0, 91, 0, 0, 0, 0, 0, 0}
		address = r.request4()
	case 5:
		if !slices.Contains(r.bytes(int(r.byte())), 0) {
			_, err := client.Write([]byte{5, 0xff})
			return nil, errors.Join(errRequest, err)
		}
		if _, err := client.Write([]byte{5, 0}); err != nil {
			return nil, err
		}
		granted, refused = []byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0}, []byte{5, 1, 0, 1, 0, 0, 0, 0, 0, 0}
		address = r.request5()
	default:
		return nil, errRequest
	}
	var far net.Conn
	err := r.err
	if err == nil {
		far, err = dial(address)
	}
	if err != nil {
		_, _ = client.Write(refused) // the first error is the one to tell
		return nil, err
	}
	if _, err := client.Write(granted); err != nil {
		return nil, errors.Join(err, far.Close())
	}
	return far, nil
}

// reader gives zeros after its first error.
type reader struct {
	from io.Reader
	err  error
}

func (r *reader) bytes(n int) []byte {
	b := make([]byte, n)
	if r.err == nil {
		_, r.err = io.ReadFull(r.from, b)
	}
	return b
}

func (r *reader) byte() byte { return r.bytes(1)[0] }

func (r *reader) port() string { return strconv.Itoa(int(binary.BigEndian.Uint16(r.bytes(2)))) }

func (r *reader) require(ok bool) {
	if !ok && r.err == nil {
		r.err = errRequest
	}
}

func (r *reader) text() string {
	var text []byte
	for b := r.byte(); b != 0; b = r.byte() {
		text = append(text, b)
		r.require(len(text) <= 255)
	}
	return string(text)
}

func (r *reader) request4() string {
	command, port, ip := r.byte(), r.port(), net.IP(r.bytes(4))
	r.text() // the user's name
	host := ip.String()
	if ip[0]|ip[1]|ip[2] == 0 && ip[3] != 0 {
		host = r.text()
	}
	r.require(command == connect)
	return net.JoinHostPort(host, port)
}

func (r *reader) request5() string {
	head := r.bytes(4)
	var host string
	switch head[3] {
	case 1:
		host = net.IP(r.bytes(4)).String()
	case 3:
		host = string(r.bytes(int(r.byte())))
	case 4:
		host = net.IP(r.bytes(16)).String()
	default:
		r.require(false)
	}
	address := net.JoinHostPort(host, r.port())
	r.require(head[0] == 5 && head[1] == connect)
	return address
}
