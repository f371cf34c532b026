package hosts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Mode is the approval mode of the agent on a host or a group. The empty Mode leaves the choice to the run.
type Mode string

// The modes have the names of the agent's own.
const (
	FullAccess     Mode = "full-access"
	ConfirmChanges Mode = "confirm-changes"
	ConfirmEach    Mode = "confirm-each"
	ReadOnly       Mode = "read-only"
)

// Modes lists them from the loosest to the strictest.
var Modes = []Mode{FullAccess, ConfirmChanges, ConfirmEach, ReadOnly}

// StricterThan compares two modes. The empty Mode is looser than all.
func (m Mode) StricterThan(other Mode) bool {
	return slices.Index(Modes, m) > slices.Index(Modes, other)
}

// Color marks a host or a group in the window. It is a name, so that each theme has its own shade.
type Color string

// Colors lists those that can be chosen.
var Colors = []Color{"red", "orange", "yellow", "green", "teal", "blue", "purple", "pink"}

// checkedChoice returns one of choices, whatever its letter case. "none" stands for the empty one.
func checkedChoice[T ~string](field string, given T, choices []T) (T, error) {
	choice := T(strings.ToLower(strings.TrimSpace(string(given))))
	if choice == "" || choice == "none" {
		return "", nil
	}
	if slices.Contains(choices, choice) {
		return choice, nil
	}
	var names []string
	for _, c := range choices {
		names = append(names, string(c))
	}
	return given, &FieldError{field, fmt.Errorf("use one of %s, or none", strings.Join(names, ", "))}
}

// Traits is the colour and the mode that a machine has from the saved hosts and their groups.
type Traits struct {
	Color Color
	Mode  Mode
	// ModeFrom is where the mode is set, such as "the host web" or "the group Production".
	ModeFrom string
}

// TraitsOf returns a host's own colour and mode, or else those of its group.
func (groups Groups) TraitsOf(h Host) Traits {
	group := groups.Find(h.Group)
	traits := Traits{Color: cmp.Or(h.Color, group.Color), Mode: cmp.Or(h.Mode, group.Mode)}
	if h.Mode != "" {
		traits.ModeFrom = "the host " + h.Name
	} else if group.Mode != "" {
		traits.ModeFrom = "the group " + group.Name
	}
	if traits.Mode != "" && !slices.Contains(Modes, traits.Mode) { // a later release's mode
		traits.Mode = ReadOnly
	}
	return traits
}

// Traits returns the colour and the mode of a target's machine, whatever the target is called. The mode is the strictest of
// all saved hosts that may lead there, for any user. Full access needs more: the very machine and account of its host.
func (b *Book) Traits(ctx context.Context, t Target) (Traits, error) {
	all, err := b.allForAgent()
	if err != nil {
		return Traits{}, fmt.Errorf("cannot tell the approval mode of %s: %w", t.Name, err)
	}
	groups, err := b.Groups()
	if err != nil {
		return Traits{}, fmt.Errorf("cannot tell the approval mode of %s: %w", t.Name, err)
	}
	all = slices.DeleteFunc(all, func(h Host) bool { return groups.TraitsOf(h) == Traits{} })
	if len(all) == 0 {
		return Traits{}, nil
	}
	var found Traits
	take := func(traits Traits) {
		if traits.Mode.StricterThan(found.Mode) {
			found.Mode, found.ModeFrom = traits.Mode, traits.ModeFrom
		}
		found.Color = cmp.Or(found.Color, traits.Color)
	}
	for _, name := range b.Names(ctx, t.Name, &t) {
		h := hostNamed(all, name)
		traits := groups.TraitsOf(h)
		if traits.Mode == FullAccess && !b.isAccountOf(ctx, t, h) {
			traits.Mode = ""
		}
		take(traits)
	}
	stricter := slices.DeleteFunc(all, func(h Host) bool {
		mode := groups.TraitsOf(h).Mode
		return mode == FullAccess || !mode.StricterThan(found.Mode)
	})
	stricter, err = b.mayLeadTo(ctx, t, stricter)
	for _, h := range stricter {
		take(groups.TraitsOf(h))
	}
	return found, err
}

// isAccountOf reports whether a target logs in where a saved host does, and as the same user.
func (b *Book) isAccountOf(ctx context.Context, t Target, h Host) bool {
	own, err := b.Resolve(ctx, h.Name)
	return err == nil && machineOf(own.Settings) == machineOf(t.Settings) && own.Settings.User == t.Settings.User
}
