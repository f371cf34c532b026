package shellsftp

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/pkg/sftp"

	"hearth/sessions/runner"
)

// maxAnswer is enough for a folder of two million files.
const maxAnswer = 256 << 20

var errEnded = errors.New("the shell has ended")

// shell runs scripts in one sh, in the order in which they were sent. It is safe for concurrent use.
type shell struct {
	mark string // ends each answer, and is followed by the status

	mu      sync.Mutex
	input   io.Writer
	waiting chan chan answer
	ended   chan struct{}
}

type answer struct {
	output []byte
	failed bool
}

// newShell calls ended when output ends, and before any script learns of that.
func newShell(input io.Writer, output io.Reader, ended func()) *shell {
	s := &shell{mark: "\n" + rand.Text(), input: input, waiting: make(chan chan answer, 64), ended: make(chan struct{})}
	go func() {
		s.readAnswers(output)
		ended()
		close(s.ended)
	}()
	return s
}

func (s *shell) readAnswers(output io.Reader) {
	answers := bufio.NewScanner(output)
	answers.Buffer(make([]byte, 256<<10), maxAnswer)
	searched := 0
	answers.Split(func(data []byte, _ bool) (int, []byte, error) {
		at := bytes.Index(data[searched:], []byte(s.mark))
		if at < 0 || searched+at+len(s.mark) == len(data) {
			searched = max(0, len(data)-len(s.mark))
			return 0, nil, nil
		}
		end := searched + at + len(s.mark) + 1
		searched = 0
		return end, data[:end], nil
	})
	for answers.Scan() {
		text := answers.Bytes()
		select {
		case asker := <-s.waiting:
			asker <- answer{bytes.Clone(text[:len(text)-len(s.mark)-1]), text[len(text)-1] != '0'}
		default:
			return // no script is waiting for an answer
		}
	}
}

// run runs a script with arguments, and returns what it has printed.
func (s *shell) run(script string, args ...string) ([]byte, error) {
	var line strings.Builder
	// In braces, sh reads all of it before it runs any.
	line.WriteString("{ set --")
	for _, arg := range args {
		if strings.Contains(arg, "\x00") {
			return nil, fs.ErrInvalid
		}
		line.WriteString(" " + runner.Quote(arg))
	}
	fmt.Fprintf(&line, "\n(%s) </dev/null 2>&1 && printf %%s '%[2]s0' || printf %%s '%[2]s1'; }\n", script, s.mark)

	answered := make(chan answer, 1)
	s.mu.Lock()
	select {
	case s.waiting <- answered:
		_, _ = io.WriteString(s.input, line.String()) // a failure ends the output too
	case <-s.ended:
	}
	s.mu.Unlock()
	select {
	case got := <-answered:
		if got.failed {
			return nil, errorIn(string(got.output))
		}
		return got.output, nil
	case <-s.ended:
		return nil, errEnded
	}
}

func (s *shell) do(script string, args ...string) error {
	_, err := s.run(script, args...)
	return err
}

// errorIn reads the cause that a tool has printed in the C locale. It comes last, after the file's name.
func errorIn(printed string) error {
	printed = strings.TrimSpace(printed)
	cause := printed[strings.LastIndex(printed, ": ")+1:]
	has := func(words string) bool { return strings.Contains(strings.ToLower(cause), words) }
	switch {
	case has("no such file"), has("not a directory"), has("nonexistent"):
		return sftp.ErrSSHFxNoSuchFile
	case has("permission denied"), has("not permitted"):
		return sftp.ErrSSHFxPermissionDenied
	}
	return fmt.Errorf("%.300s", cause)
}
