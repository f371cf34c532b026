package agent

import (
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/event"
	"hearth/store/policy"
)

// Mode says what happens to a step that needs approval.
type Mode int

// The modes. In none of them does a command run that the gate refuses.
const (
	ConfirmChanges Mode = iota // the user is asked
	ReadOnly                   // it is left out, and the model is told so
	ApproveAll                 // it runs: full access
	ConfirmEach                // the user is asked, also about steps that only read
)

var modeNames = []string{"confirm-changes", "read-only", "full-access", "confirm-each"}

// String is the mode's name in settings and events.
func (m Mode) String() string {
	if m < 0 || int(m) >= len(modeNames) {
		m = ConfirmChanges
	}
	return modeNames[m]
}

// ParseMode is the reverse of String.
func ParseMode(name string) (Mode, error) {
	if i := slices.Index(modeNames, strings.ToLower(name)); i >= 0 {
		return Mode(i), nil
	}
	return ConfirmChanges, fmt.Errorf("%q is no mode; use one of %s", name, strings.Join(modeNames, ", "))
}

// Under returns the mode that the policy allows in place of m.
func (m Mode) Under(p policy.Policy) Mode {
	switch {
	case !p.Allows(policy.Changes):
		return ReadOnly
	case m == ApproveAll && !p.Allows(policy.Unasked):
		return ConfirmChanges
	}
	return m
}

// applyPolicy restricts the task to what the policy allows. It returns a note on what was restricted, or an error if the
// task cannot run.
func (t *Task) applyPolicy(p policy.Policy) (note string, _ error) {
	if err := p.Check(t.Kind.Needs()...); err != nil {
		return "", err
	}
	denied := p.Check(policy.Unasked)
	if denied == nil {
		return "", nil
	}
	var changes []string
	if mode := t.Mode.Under(p); mode != t.Mode {
		t.Mode, changes = mode, append(changes, "is "+mode.String())
	}
	// In the live shell, a read-only command has no sandbox, and may be an alias for anything.
	if t.Live != nil {
		t.Live, changes = nil, append(changes, "does not use the live shell")
	}
	if len(changes) == 0 || t.Kind == event.AskOnly || t.Kind == event.Writing {
		return "", nil
	}
	return fmt.Sprintf("This run %s: %v.", strings.Join(changes, ", and "), denied), nil
}
