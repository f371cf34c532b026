package ssh

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// sftpType is the type of an SFTP packet, from draft-ietf-secsh-filexfer-02.
type sftpType byte

const (
	sftpInit     sftpType = 1
	sftpVersion  sftpType = 2
	sftpOpen     sftpType = 3
	sftpLstat    sftpType = 7
	sftpFstat    sftpType = 8
	sftpSetstat  sftpType = 9
	sftpFsetstat sftpType = 10
	sftpRemove   sftpType = 13
	sftpRmdir    sftpType = 15
	sftpRename   sftpType = 18
	sftpReadlink sftpType = 19
	sftpSymlink  sftpType = 20
	sftpStatus   sftpType = 101
)

const (
	sftpPermissionDenied = 3
	// maxStartupOutput bounds what a shell's start-up files may print before a program's own output.
	maxStartupOutput = 1 << 20
	maxSFTPGreeting  = 1 << 16
)

// refusals are the requests that a server denies, whatever their arguments.
type refusals map[sftpType]bool

// sftpProbes are the bodies of requests that name no file, so that they change nothing.
// A server that takes such a request reports the missing file, and not a denial.
var sftpProbes = map[sftpType][]uint32{
	sftpOpen:  {0, 2, 0}, // for writing
	sftpLstat: {0}, sftpFstat: {0}, sftpSetstat: {0, 0}, sftpFsetstat: {0, 0}, sftpRemove: {0}, sftpRmdir: {0},
	sftpRename: {0, 0}, sftpReadlink: {0}, sftpSymlink: {0, 0},
}

// greetedSFTP is a session that has exchanged versions already. It repeats that exchange for the library.
type greetedSFTP struct {
	io.Reader
	session *Session
	version []byte
	refused refusals
	started bool
}

func (g *greetedSFTP) Write(p []byte) (int, error) {
	if !g.started {
		g.started = true
		return len(p), nil
	}
	return g.session.Write(p)
}

func (g *greetedSFTP) Close() error { return g.session.Close() }

// greetSFTP starts the protocol, past what start-up files print. With probe, it also finds the requests that are refused.
func greetSFTP(s *Session, probe bool) (*greetedSFTP, error) {
	if _, err := s.Write(sftpPacket(sftpInit, 3)); err != nil {
		return nil, err
	}
	answers := bufio.NewReader(s)
	for skipped := 0; ; skipped++ {
		head, err := answers.Peek(9)
		if err != nil || skipped > maxStartupOutput {
			return nil, errors.Join(err, ErrNoSFTP)
		}
		if binary.BigEndian.Uint32(head) < maxSFTPGreeting && bytes.HasPrefix(head[4:], []byte{byte(sftpVersion), 0, 0, 0}) {
			break
		}
		_, _ = answers.Discard(1) // it has been peeked
	}
	version, err := readSFTPPacket(answers)
	g := &greetedSFTP{Reader: io.MultiReader(bytes.NewReader(version), answers), session: s, version: version, refused: refusals{}}
	if err != nil || !probe {
		return g, err
	}
	return g, g.probe(answers)
}

func (g *greetedSFTP) probe(answers io.Reader) error {
	var requests []byte
	for kind, body := range sftpProbes {
		requests = append(requests, sftpPacket(kind, slices.Concat([]uint32{uint32(kind)}, body)...)...)
	}
	if _, err := g.session.Write(requests); err != nil {
		return err
	}
	for range sftpProbes {
		answer, err := readSFTPPacket(answers)
		if err != nil {
			return err
		}
		if len(answer) >= 13 && sftpType(answer[4]) == sftpStatus && binary.BigEndian.Uint32(answer[9:]) == sftpPermissionDenied {
			g.refused[sftpType(answer[8])] = true // the request's ID is its type
		}
	}
	return nil
}

func sftpPacket(kind sftpType, numbers ...uint32) []byte {
	packet := append(binary.BigEndian.AppendUint32(nil, uint32(1+4*len(numbers))), byte(kind))
	for _, number := range numbers {
		packet = binary.BigEndian.AppendUint32(packet, number)
	}
	return packet
}

// readSFTPPacket returns a short packet, with its length.
func readSFTPPacket(from io.Reader) ([]byte, error) {
	packet := make([]byte, 4)
	if _, err := io.ReadFull(from, packet); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(packet)
	if size > maxSFTPGreeting {
		return nil, ErrNoSFTP
	}
	packet = append(packet, make([]byte, size)...)
	_, err := io.ReadFull(from, packet[4:])
	return packet, err
}
