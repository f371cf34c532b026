package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"hearth/agentcore/agent"
	"hearth/agentcore/history"
	"hearth/inference"
	"hearth/sessions/hosts"
)

// placeTask finds the task's host, folder and conversation, and offers a model if there is none.
func (a *app) placeTask(ctx context.Context, cmd *cobra.Command, flags agentFlags, task *agent.Task) (_ *agent.Session, err error) {
	core := a.core()
	if task.Host, task.Dir, err = a.namedPlace(ctx, flags); err != nil {
		return nil, err
	}
	session := core.Agent.NewSession()
	if flags.continues || flags.run != "" {
		if session, err = a.resume(ctx, flags, task); err != nil {
			return nil, err
		}
	}
	permit, err := core.Machines.Permit(ctx, task.Host, task.Kind.OnlyAdvises()) // before a model is offered
	if err != nil {
		return nil, err
	}
	_, err = core.Gateway.Choose(inference.Request{Profile: task.Profile, Connection: permit.Profile, For: inference.ForAgent})
	if !errors.Is(err, inference.ErrNoProfile) {
		return session, err
	}
	first, err := a.resolveProfile(ctx, cmd, cmp.Or(task.Profile, permit.Profile))
	task.Profile = first.Profile.Name
	return session, err
}

func (a *app) namedPlace(ctx context.Context, flags agentFlags) (_ *hosts.Target, dir string, err error) {
	if flags.host != "" {
		host, err := a.core().Hosts.Resolve(ctx, flags.host)
		return &host, flags.dir, err
	}
	if dir, err = filepath.Abs(flags.dir); err != nil {
		return nil, "", fmt.Errorf("the current folder is gone; change to another one: %w", err)
	}
	return nil, dir, nil
}

// resume finds the conversation to go on with. Its place and its profile stand for those that the flags do not name,
// so that what was said to a local model never goes to a cloud unasked.
func (a *app) resume(ctx context.Context, flags agentFlags, task *agent.Task) (*agent.Session, error) {
	core := a.core()
	last, err := a.lastRun(flags, *task)
	if err != nil {
		return nil, err
	}
	if flags.host == "" {
		if last.SSHConfig != "" && a.sshConfig == "" {
			core.Hosts.ConfigFile = last.SSHConfig
		}
		if task.Host, err = core.History.Host(ctx, last); err != nil {
			return nil, err
		}
		task.Route = last.Route
	}
	sameMachine := flags.host == "" || task.Host.Settings.Target() == last.Address && last.Route == nil
	if flags.dir == "" && sameMachine {
		task.Dir = last.Dir
	} else if task.Host != nil {
		task.Dir = flags.dir
	}
	if task.Profile == "" && last.Profile != "" {
		if task.Profile, err = a.followUpProfile(ctx, last.Profile, *task, sameMachine); err != nil {
			return nil, err
		}
	}
	return core.Agent.Resume(last.ID)
}

// followUpProfile is the conversation's profile. A cloud's gives way to the profile of a host that the conversation moves to.
func (a *app) followUpProfile(ctx context.Context, earlier string, task agent.Task, sameMachine bool) (string, error) {
	found, err := a.core().Profiles.Find(earlier)
	if err != nil {
		return "", fmt.Errorf("name a profile for that conversation with --profile: %w", err)
	}
	if sameMachine || !found.Masked() {
		return earlier, nil
	}
	permit, err := a.core().Machines.Permit(ctx, task.Host, task.Kind.OnlyAdvises())
	return cmp.Or(permit.Profile, earlier), err
}

// lastRun returns the newest run of the conversation that the flags mean.
func (a *app) lastRun(flags agentFlags, task agent.Task) (history.RunInfo, error) {
	runs := a.core().History
	if flags.run == "" {
		dir := task.Dir
		if task.Host != nil && !path.IsAbs(dir) {
			dir = ""
		}
		return runs.Latest(task.Host, dir)
	}
	thread, err := runs.Thread(flags.run)
	if len(thread) == 0 {
		return history.RunInfo{}, cmp.Or(err, history.ErrNoConversation)
	}
	return thread[len(thread)-1], err
}
