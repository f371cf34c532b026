package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/agentcore/snippet"
	"hearth/agentcore/swarm"
	"hearth/internal/text"
	"hearth/sessions/hosts"
	"hearth/sessions/sshconfig"
)

// Source is the work that a script repeats.
type Source struct {
	Goal string
	// Origin names the run or the swarm.
	Origin string
	// Hosts are a swarm's. Without them, a script works on the machine that it is started on.
	Hosts []sshconfig.Target
	// Notes say what a host needs besides its place in the list.
	Notes []string

	host, system string
	script       string  // a swarm's script, in place of trails
	trails       []trail // different ways that hosts took
}

// Title is the goal in one line.
func (s Source) Title() string { return fmt.Sprintf("%.300s", text.Line(s.Goal)) }

// trail lists the actions of one run.
type trail struct {
	place event.Probed
	steps []step
}

// step is a command or an edit.
type step struct{ about, code, output string }

// FromRun returns the source for a stored run. id is as for History.Find.
func FromRun(core *agentcore.Core, id string) (Source, error) {
	run, err := core.History.Load(id)
	if err != nil {
		return Source{}, err
	}
	t := trailOf(run)
	switch {
	case run.Outcome != event.Done:
		return Source{}, fmt.Errorf("the run %s is %s, and only a successful one becomes a script; choose another", run.ID, run.Outcome)
	case len(t.steps) == 0:
		return Source{}, fmt.Errorf("the run %s ran no command and edited no file, "+
			"so a script would have nothing to repeat; choose another", run.ID)
	}
	return Source{
		Goal: run.Goal, Origin: fmt.Sprintf("Hearth run %s on %s", run.ID, cmp.Or(run.Place(), t.place.Host, swarm.ThisComputer)),
		host: run.Host, system: t.place.System, trails: []trail{t},
	}, nil
}

func trailOf(run history.StoredRun) trail {
	transcript := run.Transcript()
	t := trail{place: transcript.Place}
	for _, s := range transcript.Actions() {
		switch e := s.Event.(type) {
		case event.CommandStarted:
			result := s.Text
			if s.Exit != nil {
				result = fmt.Sprint("exit status ", *s.Exit)
			}
			t.steps = append(t.steps, step{fmt.Sprintf("A command (%s), %s", e.Purpose, result), e.Line, s.Detail})
		case event.Edited:
			if e.Error == "" {
				t.steps = append(t.steps, editStep(e.Edit))
			}
		}
	}
	return t
}

func editStep(e event.Edit) step {
	s := step{about: "An edit of " + e.Path}
	if e.Creates {
		s.about = "The new file " + e.Path
	}
	if e.Sudo {
		s.about += ", written with sudo"
	}
	s.about, s.code = s.about+", as a diff", e.Listing()
	return s
}

// FromSwarm returns the source for a saved swarm. id is as for swarm.Store.Load. The host list includes the hosts that failed.
func FromSwarm(core *agentcore.Core, id string) (Source, error) {
	saved, err := swarm.Store{Core: core}.Load(id)
	switch {
	case err != nil:
		return Source{}, err
	case saved.State == swarm.Working:
		return Source{}, fmt.Errorf("the swarm %s is still under way; wait for its end", saved.ID)
	case saved.Succeeded == 0:
		return Source{}, fmt.Errorf("the swarm %s succeeded on no host, so there is nothing to repeat; choose another", saved.ID)
	}
	spec := saved.Spec
	origin := fmt.Sprintf("Hearth swarm %s (%s)", saved.ID, saved.Result())
	s := Source{Goal: cmp.Or(spec.Goal, spec.ScriptName, spec.Title()), Origin: origin, script: spec.Script}
	if s.script == "" {
		s.trails = trailsOf(core, saved.Rows)
		if len(s.trails) == 0 {
			return Source{}, fmt.Errorf("no command or edit of the swarm %s is stored, "+
				"so a script would have nothing to repeat; run it again", saved.ID)
		}
		s.system = s.trails[0].place.System
	} else {
		s.trails = []trail{{place: event.Probed{Dir: spec.Dir}}}
	}
	return s, s.addHosts(core.Hosts, spec)
}

// trailsOf returns the first few different ways in which hosts succeeded.
func trailsOf(core *agentcore.Core, rows []swarm.Row) (trails []trail) {
	const most, looked = 3, 40
	rows = slices.DeleteFunc(slices.Clone(rows), func(r swarm.Row) bool { return !r.OK() || r.Run == "" })
	for _, row := range rows[:min(len(rows), looked)] {
		run, err := core.History.Load(row.Run)
		if err != nil {
			continue // the run was pruned from the history
		}
		t := trailOf(run)
		same := func(u trail) bool {
			return slices.EqualFunc(t.steps, u.steps, func(a, b step) bool { return a.code == b.code })
		}
		if len(t.steps) > 0 && len(trails) < most && !slices.ContainsFunc(trails, same) {
			trails = append(trails, t)
		}
	}
	return trails
}

// addHosts adds the full addresses of saved hosts, whose names ssh does not know.
func (s *Source) addHosts(savedHosts *hosts.Store, spec swarm.Spec) error {
	var special, unreadable []string
	for _, name := range spec.Hosts {
		saved, err := savedHosts.LookUp(name)
		if err != nil && !errors.Is(err, hosts.ErrNotSaved) {
			return err
		}
		if saved.Jump != "" || saved.IdentityFile != "" {
			special = append(special, name)
		}
		t, err := sshconfig.ParseTarget(cmp.Or(saved.Address, name))
		if err != nil {
			unreadable = append(unreadable, name)
			continue
		}
		t.User, t.Port = cmp.Or(saved.User, t.User), cmp.Or(saved.Port, t.Port)
		s.Hosts = append(s.Hosts, t)
	}
	if len(special) > 0 {
		s.Notes = append(s.Notes, "ssh must find the key or the jump host of these in its own config: "+strings.Join(special, ", "))
	}
	if len(unreadable) > 0 {
		s.Notes = append(s.Notes, "left off the host list, as ssh would not take the name: "+strings.Join(unreadable, ", "))
	}
	if spec.SSHConfig != "" {
		s.Notes = append(s.Notes, "the swarm read its hosts from "+spec.SSHConfig+"; Include that in ~/.ssh/config")
	}
	if len(spec.Hosts) > 0 && len(s.Hosts) == 0 {
		return errors.New("ssh would take none of the swarm's host names; save those hosts again, or run the swarm again")
	}
	return nil
}

// systemFor is the snippet's System: that of the machine that starts the script.
func (s Source) systemFor(l Language) string {
	switch l {
	case CMD:
		return "Windows"
	case AppleScript:
		return "macOS"
	default:
		return snippet.SystemOf(s.system)
	}
}
