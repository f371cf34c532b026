package hosts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/sessions/route"
	"hearth/sessions/sshconfig"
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

// Traits returns the colour and the mode of a target's machine, whatever the target is called. The mode is the
// strictest of all saved hosts that may lead there, for any user. Full access applies only to exactly the machine and
// account of its host.
func (s *Store) Traits(ctx context.Context, t Target) (Traits, error) {
	all, err := s.allForAgent()
	if err != nil {
		return Traits{}, fmt.Errorf("cannot tell the approval mode of %s: %w", t.Name, err)
	}
	groups, err := s.Groups()
	if err != nil {
		return Traits{}, fmt.Errorf("cannot tell the approval mode of %s: %w", t.Name, err)
	}
	all = slices.DeleteFunc(all, func(h Host) bool { return groups.TraitsOf(h) == Traits{} })
	if len(all) == 0 {
		return Traits{}, nil
	}
	var found Traits
	for _, name := range s.Names(ctx, t.Name, &t) {
		h := hostNamed(all, name)
		traits := groups.TraitsOf(h)
		if traits.Mode == FullAccess && !s.isAccountOf(ctx, t, h) {
			traits.Mode = ""
		}
		found.add(traits)
	}
	stricter := slices.DeleteFunc(all, func(h Host) bool {
		mode := groups.TraitsOf(h).Mode
		return mode == FullAccess || !mode.StricterThan(found.Mode)
	})
	stricter, err = s.mayLeadTo(ctx, t, stricter)
	for _, h := range stricter {
		found.add(groups.TraitsOf(h))
	}
	return found, err
}

// TraitsAlong is Traits for the place that a route leads to from a host, or from this computer if host is nil. The
// strictest mode on the way holds. Full access does not, since it was given to the host's own account.
func (s *Store) TraitsAlong(ctx context.Context, host *Target, way route.Route) (found Traits, err error) {
	if host != nil {
		if found, err = s.Traits(ctx, *host); err != nil {
			return found, err
		}
	}
	for _, hop := range way {
		if hop.Kind != route.SSH {
			continue
		}
		found.Color = "" // the previous machine's colour does not apply to this one
		for _, target := range s.guessTargets(ctx, hop) {
			far, err := s.Traits(ctx, target)
			if err != nil {
				return found, err
			}
			found.add(far)
		}
	}
	if len(way) > 0 && found.Mode == FullAccess {
		found.Mode, found.ModeFrom = "", ""
	}
	return found, nil
}

// guessTargets returns what an ssh that was typed on another machine would mean here: as a saved host, and with its options.
func (s *Store) guessTargets(ctx context.Context, hop route.Hop) (targets []Target) {
	line, err := sshconfig.ParseCommandLine(hop.Argv[1:])
	if err != nil {
		return nil
	}
	r, err := s.Resolver(s.ConfigFile)
	if err != nil {
		return nil
	}
	if target, err := r.Resolve(ctx, line.Destination); err == nil {
		targets = append(targets, target)
	}
	if settings, err := r.config.Resolve(ctx, line.Destination, sshconfig.Overrides{Options: line.Options}); err == nil {
		targets = append(targets, Target{Name: line.Host, Settings: settings})
	}
	return targets
}

// add takes the other's mode if that is stricter, and its colour if there is none yet.
func (t *Traits) add(other Traits) {
	if other.Mode.StricterThan(t.Mode) {
		t.Mode, t.ModeFrom = other.Mode, other.ModeFrom
	}
	t.Color = cmp.Or(t.Color, other.Color)
}

// isAccountOf reports whether a target logs in where a saved host does, and as the same user.
func (s *Store) isAccountOf(ctx context.Context, t Target, h Host) bool {
	own, err := s.Resolve(ctx, h.Name)
	return err == nil && machineOf(own.Settings) == machineOf(t.Settings) && own.Settings.User == t.Settings.User
}
