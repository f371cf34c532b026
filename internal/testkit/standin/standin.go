// Package standin turns the test binary into a model server that needs no model.
// Given --port it behaves as mlx_lm.server does, and else as llama-server. Every
// answer is Answer. Words in a prompt steer it: "await FILE" holds the answer
// until the file exists, and "crash FILE" ends the server if it can remove the file.
package standin

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// Answer is also a decision with which the agent ends its run.
const Answer = `{"action":"done","summary":"Done.","answer":"The stand-in has answered."}`

const name = "model-server-stand-in"

// Path returns the program. It writes its arguments to a file of that name plus ".args".
func Path(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// SlowOnPath returns a folder for PATH whose llama-server is a stand-in without vector instructions.
func SlowOnPath(t testing.TB) string {
	t.Helper()
	program := Path(t)
	dir := filepath.Dir(program)
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", program)
	err := errors.Join(
		os.WriteFile(program+".features", []byte("SSE3 = 1 | LLAMAFILE = 1 | OPENMP = 1 |"), 0o600),
		os.WriteFile(filepath.Join(dir, "llama-server"), []byte(script), 0o700),
	)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func init() {
	if filepath.Base(os.Args[0]) != name {
		return
	}
	switch os.Args[1] {
	case "--version":
		fmt.Fprintln(os.Stderr, "version: 1 (stand-in)")
	case "--list-devices":
		devices, _ := os.ReadFile(os.Args[0] + ".devices")
		fmt.Printf("Available devices:\n%s", devices)
	case "--verbose": // the question for its CPU features
		features, _ := os.ReadFile(os.Args[0] + ".features")
		fmt.Fprintf(os.Stderr, "system_info: n_threads = 1 (n_threads_batch = 1) / 1 | CPU : %s\n", features)
	default:
		fmt.Fprintln(os.Stderr, serve())
		os.Exit(1)
	}
	os.Exit(0)
}

func flag(name string) string {
	if i := slices.Index(os.Args, name); i > 0 {
		return os.Args[i+1]
	}
	return ""
}

func serve() error {
	if err := os.WriteFile(os.Args[0]+".args", []byte(strings.Join(os.Args[1:], " ")), 0o600); err != nil {
		return err
	}
	network, address, mlx, doomed := "unix", flag("--host"), flag("--port") != "", false
	if mlx {
		network, address = "tcp", address+":"+flag("--port")
		// It loads on a thread of its own, and goes on listening if that fails.
		if _, err := os.Stat(filepath.Join(flag("--model"), "tokenizer.json")); err != nil {
			doomed = true
			fmt.Fprintln(os.Stderr, "Exception in thread Thread-1 (_generate):\nFileNotFoundError: tokenizer.json")
		}
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		return err
	}
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req struct {
			Model string
			Input []string
		}
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &req)
		switch {
		case r.URL.Path == "/health":
			fmt.Fprint(w, `{"status": "ok"}`)
		case doomed:
			<-r.Context().Done()
		case mlx && req.Model != "default_model": // it takes any other name for a repository
			http.Error(w, `{"error": "Repository Not Found"}`, http.StatusNotFound)
		case r.URL.Path == "/v1/embeddings":
			fmt.Fprintf(w, `{"data":[%s]}`, strings.Repeat(`,{"embedding":[1,0,0]}`, len(req.Input))[1:])
		default:
			answer(w, string(body))
		}
	}))
}

func answer(w http.ResponseWriter, request string) {
	if m := regexp.MustCompile(`crash (/[^" ]+)`).FindStringSubmatch(request); m != nil && os.Remove(m[1]) == nil {
		os.Exit(3)
	}
	for m := regexp.MustCompile(`await (/[^" ]+)`).FindStringSubmatch(request); m != nil; time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(m[1]); err == nil {
			break
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, ": keepalive 1/1\n\n"+
		"data: {\"choices\":[{\"index\":0,\"finish_reason\":null,\"delta\":{\"role\":\"assistant\",\"content\":%q}}]}\n\n", Answer)
	fmt.Fprint(w, "data: {\"choices\":[{\"index\":0,\"finish_reason\":\"stop\",\"delta\":{\"role\":\"assistant\"}}]}\n\ndata: [DONE]\n\n")
}
