package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"hearth/agentcore/internal/text"
	"hearth/inference/ledger"
	"hearth/inference/mask"
	"hearth/internal/ask"
	"hearth/internal/system"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
)

// Run works on the task until it ends or ctx does, and returns the last event.
// Every run starts here. The questions of a login and of sudo go to the ask.Asker of ctx.
func (c *Core) Run(ctx context.Context, task Task) Ended {
	task.Gateway = c.Gateway
	task.Secrets = cmp.Or(task.Secrets, new(mask.Known))
	task.Secrets.AddPasswords(c.passwords.all()...)
	c.Gateway.ReadSecrets(ctx)
	recorder := c.History.newRecorder(task, c.Hosts.ConfigFile, c.Gateway.MaskerFor(task.Secrets))
	open := opener{recorder: recorder, passwords: &c.passwords, gather: c.Gather, web: c.Gateway}
	defer open.recorder.close()
	ctx = ledger.ForRun(ctx, open.recorder.info.ID)
	if open.curbed, open.refusal = task.obey(c.Policy()); open.refusal != nil {
		return runTask(ctx, task, open)
	}
	if task.Host == nil {
		if task.Runner == nil {
			task.Runner, open.refusal = c.localRunner()
		}
		return runTask(ctx, task, open)
	}
	task.Runner = nil
	open.allowed = func(ctx context.Context) error {
		_, err := c.Hosts.AgentProfile(ctx, *task.Host)
		return err
	}
	open.hostProfile, open.refusal = c.Hosts.AgentProfile(ctx, *task.Host)
	if disabled, ok := errors.AsType[*hosts.DisabledError](open.refusal); ok && (task.Kind == AskOnly || task.Kind == Planning) {
		// Advice is still to be had, without so much as a login.
		saved, err := c.Hosts.Find(disabled.Host)
		open.hostProfile, open.refusal = saved.Profile, err
		return runTask(ctx, task, open)
	}
	release := func() {}
	defer func() { release() }()
	open.connect = func(ctx context.Context, task *Task) error {
		conn, err := c.Hosts.Connect(ctx, *task.Host)
		if err != nil {
			return err
		}
		release, task.Runner = conn.Release, conn.Runner()
		task.Secrets.AddPasswords(conn.Secrets()...)
		// Without an Asker, a locked vault stays locked.
		if password, err := c.Vault.Get(ask.With(ctx, nil), conn.PasswordName()); err == nil {
			task.Secrets.AddPasswords(password)
		}
		task.Dir, err = absolute(ctx, task.Runner, task.Dir)
		return err
	}
	return runTask(ctx, task, open)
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
	if system.IsAbs(dir) {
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
