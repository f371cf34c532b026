package agentcmd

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
	"hearth/cmd/hearth/internal/modelcmd"
	"hearth/inference"
	"hearth/sessions/hosts"
)

// placeTask finds the task's host, folder and conversation, and offers a model if there is none.
func (a *app) placeTask(ctx context.Context, cmd *cobra.Command, flags agentFlags, task *agent.Task) (_ *agent.Session, err error) {
	core := a.Core()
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
	first, err := modelcmd.ResolveProfile(ctx, a.App, cmd, cmp.Or(task.Profile, permit.Profile))
	task.Profile = first.Profile.Name
	return session, err
}

func (a *app) namedPlace(ctx context.Context, flags agentFlags) (_ *hosts.Target, dir string, err error) {
	if flags.host != "" {
		host, err := a.Core().Hosts.Resolve(ctx, flags.host)
		return &host, flags.dir, err
	}
	if dir, err = filepath.Abs(flags.dir); err != nil {
		return nil, "", fmt.Errorf("the current folder is gone; change to another one: %w", err)
	}
	return nil, dir, nil
}

// resume finds the conversation to continue. The run keeps its place and profile unless flags name others,
// so that what was said to a local model never goes to a cloud unasked.
func (a *app) resume(ctx context.Context, flags agentFlags, task *agent.Task) (*agent.Session, error) {
	core := a.Core()
	last, err := a.lastRun(flags, *task)
	if err != nil {
		return nil, err
	}
	if flags.host == "" {
		if last.SSHConfig != "" && a.SSHConfig == "" {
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

// followUpProfile returns the conversation's profile. If that is a cloud profile and the conversation
// moves to a host with a profile of its own, the host's profile wins.
func (a *app) followUpProfile(ctx context.Context, earlier string, task agent.Task, sameMachine bool) (string, error) {
	found, err := a.Core().Profiles.Find(earlier)
	if err != nil {
		return "", fmt.Errorf("name a profile for that conversation with --profile: %w", err)
	}
	if sameMachine || !found.Masked() {
		return earlier, nil
	}
	permit, err := a.Core().Machines.Permit(ctx, task.Host, task.Kind.OnlyAdvises())
	return cmp.Or(permit.Profile, earlier), err
}

// lastRun returns the newest run of the conversation that the flags mean.
func (a *app) lastRun(flags agentFlags, task agent.Task) (history.RunInfo, error) {
	runs := a.Core().History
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
