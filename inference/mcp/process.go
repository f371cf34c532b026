package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"hearth/internal/system"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// process is a server on standard input and output, with all that it has started.
type process struct {
	input  io.Closer
	output io.Closer
	tree   processTree
	exited chan struct{}
}

// startProgram starts a server's program, and returns its transport.
func (c *connection) startProgram(s Server, environment []string) (sdk.Transport, error) {
	cmd := exec.Command(s.Command[0], s.Command[1:]...)
	cmd.Dir = workingDir(s)
	cmd.Env = environment
	cmd.Stderr = slowWriter{&c.log}
	cmd.WaitDelay = shutdownWait
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Wait would close a pipe of cmd's own before the last reply has been read.
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	cmd.Stdout = theirs
	tree, err := startTree(cmd)
	if err != nil {
		output.Close()
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("the program %s was not found; install it, or give its full path", s.Command[0])
		}
		return nil, err
	}
	p := &process{input: input, output: output, tree: tree, exited: make(chan struct{})}
	c.process = p
	go func() {
		_ = cmd.Wait() // the state says how it ended
		close(p.exited)
		time.Sleep(shutdownWait / 5) // for a reply that is still in the pipe
		c.end(fmt.Errorf("it ended with %v", cmd.ProcessState))
	}()
	messages := &messageReader{Closer: output, lines: bufio.NewReader(meteredReader{output, c})}
	return &sdk.IOTransport{Reader: messages, Writer: input, MaxLineLength: -1}, nil
}

// workingDir is the home folder if the server's own is gone. It is never the run's, whose files may not be trusted.
func workingDir(s Server) string {
	if info, err := os.Stat(s.Dir); err == nil && info.IsDir() {
		return s.Dir
	}
	home := system.Home()
	return cmp.Or(home, string(os.PathSeparator))
}

// stop closes the program's input, as the protocol asks, and then ends what is left.
func (p *process) stop() {
	p.input.Close()
	p.wait()
	p.tree.terminate()
	p.wait()
	p.tree.kill()
	p.wait()
	p.output.Close()
}

func (p *process) wait() {
	select {
	case <-p.exited:
	case <-time.After(shutdownWait):
	}
}

// slowWriter takes about 8 MiB a second, so that a program that floods its log cannot keep a processor busy in Hearth.
type slowWriter struct{ io.Writer }

func (w slowWriter) Write(p []byte) (int, error) {
	time.Sleep(time.Duration(len(p)) * time.Second / (8 << 20))
	return w.Writer.Write(p)
}

// messageReader passes on the lines that are messages. Many servers also print banners and logs.
type messageReader struct {
	io.Closer
	lines   *bufio.Reader
	pending []byte
}

func (m *messageReader) Read(p []byte) (int, error) {
	for len(m.pending) == 0 {
		line, err := m.lines.ReadBytes('\n')
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
			m.pending = append(bytes.TrimSpace(line), '\n')
		} else if err != nil {
			return 0, err
		}
	}
	n := copy(p, m.pending)
	m.pending = m.pending[n:]
	return n, nil
}

// environment is Hearth's own without the profiles' keys and other secrets, followed by the server's variables.
func (r *Registry) environment(variables []Variable) ([]string, error) {
	profiles, err := r.profiles.List()
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, p := range profiles {
		if key := os.Getenv(p.KeyEnv); key != "" {
			keys = append(keys, key)
		}
	}
	environment := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name)
		needed := name == "PATH" || name == "PWD" || strings.HasSuffix(name, "_PROXY")
		return slices.Contains(keys, value) || !needed && (strings.HasSuffix(name, "_API_KEY") || holdsSecret(entry))
	})
	for _, v := range variables {
		environment = append(environment, v.Name+"="+v.Value)
	}
	return append([]string{}, environment...), nil // nil would stand for all of Hearth's
}
