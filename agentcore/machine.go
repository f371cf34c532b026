package agentcore

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"strings"

	"hearth/agentcore/internal/text"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
)

// Run works on the task until it ends or ctx does, and returns the last event.
// Every run starts here. A login's questions go to the ask.Asker of ctx.
func (c *Core) Run(ctx context.Context, task Task) Ended {
	task.Gateway = c.Gateway
	if task.Host == nil {
		local, err := c.localRunner()
		task.Runner = local
		return runTask(ctx, task, opener{refusal: err})
	}
	profile, refusal := c.Hosts.AgentProfile(ctx, *task.Host)
	task.Profile = cmp.Or(task.Profile, profile)
	release := func() {}
	defer func() { release() }()
	return runTask(ctx, task, opener{refusal, func(ctx context.Context, task *Task) error {
		conn, err := c.Hosts.Connect(ctx, *task.Host)
		if err != nil {
			return err
		}
		release, task.Runner = conn.Release, permitted{conn.Runner(), c.Hosts, *task.Host}
		task.Dir, err = absolute(ctx, task.Runner, task.Dir)
		return err
	}})
}

// localRunner's commands cannot see the key of any profile.
func (c *Core) localRunner() (runner.Local, error) {
	var local runner.Local
	list, err := c.Profiles.List()
	for _, p := range list {
		if p.KeyEnv != "" {
			local.HiddenEnv = append(local.HiddenEnv, p.KeyEnv)
		}
	}
	return local, err
}

// absolute completes a path that starts in a host's home folder.
func absolute(ctx context.Context, r runner.Runner, dir string) (string, error) {
	if path.IsAbs(dir) {
		return dir, nil
	}
	var output text.Capture
	if _, err := r.Run(ctx, runner.Command{Line: "pwd"}, &output); err != nil {
		return "", err
	}
	home := strings.TrimSuffix(output.String(), "\n")
	if !path.IsAbs(home) {
		return "", fmt.Errorf("the host did not name its home folder, but said %q; the agent needs a POSIX shell there", text.Clip(home, 200))
	}
	return path.Join(home, strings.TrimPrefix(dir+"/", "~/")), nil
}

// permitted is a host's Runner for as long as the agent is not disabled there,
// so that disabling it also ends the runs under way.
type permitted struct {
	runner runner.Runner
	book   *hosts.Book
	target hosts.Target
}

func (p permitted) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	if _, err := p.book.AgentProfile(ctx, p.target); err != nil {
		return -1, err
	}
	return p.runner.Run(ctx, c, output)
}

func (p permitted) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	if _, err := p.book.AgentProfile(ctx, p.target); err != nil {
		return nil, err
	}
	return p.runner.ReadFile(ctx, path, limit)
}

func (p permitted) WriteFile(ctx context.Context, path string, data []byte) error {
	if _, err := p.book.AgentProfile(ctx, p.target); err != nil {
		return err
	}
	return p.runner.WriteFile(ctx, path, data)
}
