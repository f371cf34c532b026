package sidecar

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"hearth/inference/internal/transport"
)

// MLXModel is what mlx_lm.server calls the model that it was started with.
const MLXModel = "default_model"

// Address says how to reach a running server.
type Address struct {
	// Socket is llama-server's. mlx_lm.server has only a Port on loopback, and takes no Key.
	Socket, Port, Key string
}

// URL returns the address of a path.
func (a Address) URL(path string) *url.URL {
	if a.Port != "" {
		return &url.URL{Scheme: "http", Host: "127.0.0.1:" + a.Port, Path: path}
	}
	return &url.URL{Scheme: "http", Host: "localhost", Path: path}
}

// Transport reaches the server, and never a proxy.
func (a Address) Transport() http.RoundTripper {
	if a.Port != "" {
		return &http.Transport{DisableKeepAlives: true}
	}
	return transport.Unix(a.Socket)
}

// server is one run of the program.
type server struct {
	Address
	cmd    *exec.Cmd
	cancel context.CancelFunc
	// stages gets Loading, unless that stage ends before it is observed, and then Ready.
	stages chan State
	exited chan struct{}
	kill   func()
}

func startServer(spec Spec, log *logFile) (*server, error) {
	s := &server{stages: make(chan State, 2), exited: make(chan struct{})}
	command := s.llama
	if spec.MLX {
		command = s.mlx
	}
	args, env, err := command(spec)
	if err != nil {
		return nil, err
	}
	s.cmd = exec.Command(spec.Program, args...)
	s.cmd.Env = append(Environment(), env...)
	s.cmd.Stdout = log
	s.cmd.Stderr = log
	s.cmd.WaitDelay = 200 * time.Millisecond
	if s.kill, err = startChild(s.cmd); err != nil {
		return nil, fmt.Errorf("cannot start %s (%w); install it again", spec.Server(), err)
	}
	go func() {
		_ = s.cmd.Wait() // ProcessState has the outcome
		close(s.exited)
	}()
	var ctx context.Context
	ctx, s.cancel = context.WithCancel(context.Background())
	go s.watch(ctx, spec.MLX)
	return s, nil
}

func (s *server) llama(spec Spec) (args, env []string, err error) {
	s.Key = rand.Text()
	_ = os.Remove(spec.file(promptedSuffix)) // there is none before the first start
	args, err = s.reserve(spec)
	size := strconv.Itoa(spec.ContextSize)
	// One slot gives each request the whole context; others wait their turn.
	args = append(args, "--model", spec.Model, "--ctx-size", size, "--parallel", "1", "--offline", "--no-slots")
	if spec.Embeds { // a text must fit into one batch
		args = append(args, "--embeddings", "--batch-size", size, "--ubatch-size", size, "--cache-ram", "0")
	} else {
		args = append(args, "--jinja", "--cache-ram", strconv.FormatInt(spec.PromptCache>>20, 10))
		args = append(args, "--batch-size", "512")       // it reports its progress after each batch
		if os.MkdirAll(spec.PromptDir(), 0o700) == nil { // a full disk must not keep the model from starting
			args = append(args, "--slot-save-path", spec.PromptDir()+string(filepath.Separator))
		}
	}
	if spec.Pooling != "" {
		args = append(args, "--pooling", spec.Pooling)
	}
	if spec.Asked.Threads > 0 {
		args = append(args, "--threads", strconv.Itoa(spec.Asked.Threads))
	}
	if layers := spec.Asked.GPULayers; layers == "all" {
		args = append(args, "--gpu-layers", "999") // builds that have no keyword for it take a number
	} else if layers != "" && layers != "none" {
		args = append(args, "--gpu-layers", layers)
	}
	// Hearth's estimate never becomes --gpu-layers, which would turn the server's own fitting off.
	if spec.GPULayers == "none" {
		args = append(args, "--device", "none")
	}
	if spec.Checkpoints > 0 {
		env = append(env, "LLAMA_ARG_CTX_CHECKPOINTS="+strconv.Itoa(spec.Checkpoints))
	}
	// The flag that disables the web UI was renamed; an unknown variable does no harm.
	return args, append(env, "LLAMA_API_KEY="+s.Key, "LLAMA_ARG_UI=false", "LLAMA_ARG_WEBUI=false"), err
}

// loopback picks a free port, and returns the flags for it.
func (s *server) loopback() (args []string, err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	_, s.Port, _ = net.SplitHostPort(free.Addr().String())
	return []string{"--host", "127.0.0.1", "--port", s.Port}, free.Close()
}

func (s *server) mlx(spec Spec) (args, env []string, err error) {
	args, err = s.loopback()
	return append(args, "--model", spec.Model,
		// Its defaults are to end a reply at 512 tokens, and to let any web page read one.
		"--max-tokens", strconv.Itoa(spec.ContextSize), "--allowed-origins", "http://hearth.invalid",
	), []string{"HF_HUB_OFFLINE=1", "PYTHONUNBUFFERED=1"}, err
}

func (s *server) watch(ctx context.Context, mlx bool) {
	for heard := false; ctx.Err() == nil; time.Sleep(25 * time.Millisecond) {
		status := s.ask(ctx, http.MethodGet, "/health", "")
		if status != 0 && !heard {
			heard = true
			s.stages <- Loading
		}
		// mlx_lm.server is healthy before it has a model, so it is asked for a token.
		const probe = `{"model":"` + MLXModel + `","prompt":"a","max_tokens":1}`
		if status == http.StatusOK && (!mlx || s.ask(ctx, http.MethodPost, "/v1/completions", probe) == http.StatusOK) {
			s.stages <- Ready
			return
		}
	}
}

func (s *server) ask(ctx context.Context, method, path, body string) (status int) {
	req, err := http.NewRequestWithContext(ctx, method, s.URL(path).String(), strings.NewReader(body))
	if err != nil {
		return 0
	}
	resp, err := s.Transport().RoundTrip(req)
	if err != nil {
		return 0
	}
	resp.Body.Close()
	return resp.StatusCode
}

func (s *server) end() {
	s.cancel()
	s.kill()
	<-s.exited
}
