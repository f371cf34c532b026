// Package mcpserver gives tests the real MCP servers that scripts/mcp-servers.sh installs, and one that misbehaves.
package mcpserver

import (
	"bufio"
	_ "embed" // the odd server
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// prefix is found at start, since tests change HOME.
var prefix = func() string {
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(os.Getenv("HOME"), ".cache")
	}
	return filepath.Join(cache, "hearth-dev", "mcp")
}()

func installed(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(prefix, name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; `make test` installs it", err)
	}
	return path
}

// Everything returns the command of @modelcontextprotocol/server-everything.
func Everything(t testing.TB) []string {
	t.Helper()
	return []string{installed(t, "bin/node"), installed(t, "node_modules/@modelcontextprotocol/server-everything/dist/index.js")}
}

// Git returns the command of mcp-server-git.
func Git(t testing.TB) []string {
	t.Helper()
	return []string{installed(t, "venv/bin/mcp-server-git")}
}

// onLoopback makes the server listen on a free port of loopback, in place of a fixed one of every interface, and print it.
const onLoopback = `data:text/javascript,import net from "node:net"; const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function () { return listen.call(this, 0, "127.0.0.1", () => console.log("PORT " + this.address().port)); }`

// EverythingOverHTTP starts server-everything until the test ends, and returns its address without a path.
// The protocol is "streamableHttp", which is served at /mcp, or "sse", at /sse.
func EverythingOverHTTP(t testing.TB, protocol string) string {
	t.Helper()
	command := Everything(t)
	cmd := exec.CommandContext(t.Context(), command[0], "--import", strings.ReplaceAll(onLoopback, "\n", " "), command[1], protocol)
	cmd.Env = []string{}
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if port, ok := strings.CutPrefix(lines.Text(), "PORT "); ok {
			return "http://127.0.0.1:" + port
		}
	}
	t.Fatal("server-everything ended without listening")
	return ""
}

//go:embed odd.py
var oddSource []byte

// Odd is a server whose tools misbehave; odd.py lists them.
type Odd struct {
	Command []string
	dir     string
}

// NewOdd returns a server with a folder of its own.
func NewOdd(t testing.TB) Odd {
	t.Helper()
	odd := Odd{dir: t.TempDir()}
	odd.write(t, "odd.py", string(oddSource))
	odd.Command = []string{installed(t, "venv/bin/python"), "-IS", filepath.Join(odd.dir, "odd.py")}
	return odd
}

func (o Odd) write(t testing.TB, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(o.dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Describe changes the description of the tool echo, also in a server that runs.
func (o Odd) Describe(t testing.TB, description string) {
	t.Helper()
	o.write(t, "description", description)
}

// Logged returns the rest of each line of the server's log that starts with a word: "start", "child", "call" or "cancelled".
func (o Odd) Logged(word string) (found []string) {
	log, _ := os.ReadFile(filepath.Join(o.dir, "log")) // there is none before the first start
	for line := range strings.Lines(string(log)) {
		if rest, ok := strings.CutPrefix(line, word+" "); ok {
			found = append(found, strings.TrimSpace(rest))
		}
	}
	return found
}
