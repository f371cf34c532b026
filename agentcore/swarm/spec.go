// Package swarm runs one goal, or one script without AI, on many hosts, and compares what they answer.
//
// A [Spec] describes the work. [Store.Start] returns a running [Swarm], which has one [Row] for each host. Each host works
// on its own goroutine, and equal steps that need approval are merged into one [Proposal]. [Compare] groups equal answers,
// and [Store.Tabulate] has a model turn them into a table.
//
// One goroutine starts the hosts and writes the rows. A host is saved as started before it starts, and a result is saved
// before it is shown, so [Store.Continue] never repeats work after a crash. A mutex guards the rows in memory, and a lock
// file shows other processes that the swarm is open. Saved rows are masked; those of a [Status] are not.
package swarm

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"hearth/agentcore/agent"
	"hearth/internal/bom"
	"hearth/internal/sanitize"
	"hearth/internal/text"
	"hearth/store/config"
	"hearth/store/policy"
)

// The limits of a Spec.
const (
	MaxHosts    = 1000
	MaxParallel = 500
	MaxScript   = 1 << 20
	maxGoal     = 32 << 10
)

// ThisComputer is the host in the one row of a Spec that is Here.
const ThisComputer = "this computer"

// Spec describes a swarm's work and its hosts. It has either a Goal or a Script.
type Spec struct {
	// Hosts are as for hosts.Store.Resolve. @GROUP stands for the saved hosts of that group.
	Hosts []string `json:"hosts,omitempty"`
	// Chosen is Hosts as the user gave them, and Duplicates are the names that were left out. Expanded sets both.
	Chosen     []string    `json:"chosen,omitempty"`
	Duplicates []Duplicate `json:"duplicates,omitempty"`
	// LastRename is the time of the last rename of a host that the names already reflect.
	LastRename time.Time `json:"last_rename,omitzero"`
	// Here works on this computer, in place of Hosts.
	Here bool `json:"here,omitempty"`
	// SSHConfig, if set, replaces the Core's, as ssh -F does.
	SSHConfig string `json:"ssh_config,omitempty"`
	// Dir is where commands start; empty is the home folder.
	Dir string `json:"dir,omitempty"`

	Goal       string `json:"goal,omitempty"`
	Profile    string `json:"profile,omitempty"`
	Script     string `json:"script,omitempty"`
	ScriptName string `json:"script_name,omitempty"`
	// Follows has, by host, the run whose conversation is continued.
	Follows map[string]string `json:"follows,omitempty"`

	// Mode names an agent.Mode; empty is confirm-changes.
	Mode string `json:"mode,omitempty"`
	// TryFirst holds the other hosts back until the first has ended.
	TryFirst bool `json:"try_first,omitempty"`
	// Parallel, and Seconds for one command or the script, default to the settings.
	Parallel int `json:"parallel,omitempty"`
	Seconds  int `json:"seconds,omitempty"`
}

// ErrUnconfirmed says that a script may change something, and that nobody has agreed to it.
var ErrUnconfirmed = errors.New("the script may change something")

var errTooLong = errors.New("the script is over 1 MiB; copy it to the hosts, and run it from a short one")

// SplitHosts reads a list as people type it, with commas or line breaks between the names.
func SplitHosts(list string) (names []string) {
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
		name = strings.Trim(name, " \t"+bom.Mark)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Title names the work in one line.
func (s Spec) Title() string {
	const longest = 80
	title := text.Line(cmp.Or(s.Goal, s.ScriptName, s.Script))
	if runes := []rune(title); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return title
}

// Where names the hosts in a few words.
func (s Spec) Where() string {
	const named = 3
	switch {
	case s.Here:
		return ThisComputer
	case len(s.Hosts) > named+1:
		return sanitize.Name(fmt.Sprintf("%s and %d more", strings.Join(s.Hosts[:named], ", "), len(s.Hosts)-named))
	}
	return sanitize.Name(strings.Join(s.Hosts, ", "))
}

func (s Spec) mode() agent.Mode {
	mode, _ := agent.ParseMode(s.Mode) // Check reports an invalid mode, and the fallback mode asks
	return mode
}

// Many reports whether it names several hosts, or a group.
func (s Spec) Many() bool {
	return len(s.Hosts) > 1 || len(s.Hosts) == 1 && strings.HasPrefix(s.Hosts[0], "@")
}

// ReadOnly reports whether nothing runs that would need approval.
func (s Spec) ReadOnly() bool { return s.mode() == agent.ReadOnly }

// UsualMode is the mode when the user names none. Full access to one host at a time does not imply consent for many, and
// the agent's mode says nothing about a script.
func (s Spec) UsualMode(settings config.Agent) string {
	if s.Script != "" || settings.Mode == agent.ApproveAll.String() {
		return agent.ConfirmChanges.String()
	}
	return settings.Mode
}

// Check says what keeps the spec from running anywhere.
func (s Spec) Check() error {
	goal, script := strings.TrimSpace(s.Goal) != "", strings.TrimSpace(s.Script) != ""
	switch {
	case goal && s.Script != "":
		return errors.New("give a goal or a script, not both")
	case !goal && !script:
		return errors.New("there is nothing to do; give a goal, or a script that is not empty")
	case s.Here == (len(s.Hosts) > 0):
		return errors.New("name the hosts to work on")
	case len(s.Hosts) > MaxHosts:
		return fmt.Errorf("a swarm takes up to %d hosts, not %d; split the list", MaxHosts, len(s.Hosts))
	case len(s.Goal) > maxGoal:
		return fmt.Errorf("the goal is longer than %d KiB; put the details in a file on the hosts and name that", maxGoal>>10)
	case len(s.Script) > MaxScript:
		return errTooLong
	case strings.Contains(s.Script, "\x00") || !utf8.ValidString(s.Script):
		return errors.New("the script is not text; save it as UTF-8")
	case s.Parallel < 0 || s.Parallel > MaxParallel:
		return fmt.Errorf("from 1 to %d hosts can be connected at a time", MaxParallel)
	case s.Seconds < 0:
		return errors.New("the time limit cannot be negative")
	}
	_, err := agent.ParseMode(cmp.Or(s.Mode, agent.ConfirmChanges.String()))
	return err
}

// Permitted applies the policy, and to a script also the mode. confirmed says that a person has just read the script and agreed.
func (s Spec) Permitted(p policy.Policy, confirmed bool) error {
	var needs []policy.Feature
	if s.Many() || p.Err != nil { // without the policy's masking rules, no output may be saved
		needs = append(needs, policy.Swarm)
	}
	if s.Script == "" {
		return p.Check(append(needs, policy.Agent)...) // each run applies the rest
	}
	if err := p.Check(needs...); err != nil {
		return err
	}
	doubt := WhyNotReadOnly(s.Script)
	switch {
	case doubt == "":
		return nil
	case s.ReadOnly():
		return fmt.Errorf("%w, and so cannot run in read-only mode: %s", ErrUnconfirmed, doubt)
	case confirmed || s.mode() != agent.ApproveAll && !p.Allows(policy.Changes):
		return p.Check(policy.Changes)
	case s.mode() == agent.ApproveAll:
		return p.Check(policy.Unasked)
	}
	return fmt.Errorf("%w: %s", ErrUnconfirmed, doubt)
}

func (s Spec) rows() []Row {
	if s.Here {
		return []Row{{Host: ThisComputer, State: Waiting}}
	}
	rows := make([]Row, len(s.Hosts))
	for i, name := range s.Hosts {
		rows[i] = Row{Host: sanitize.Name(name), State: Waiting}
	}
	return rows
}
