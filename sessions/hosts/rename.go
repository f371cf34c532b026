package hosts

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hearth/sessions/sshconfig"
	"hearth/store"
)

var renames = store.Table[Rename]{Name: "host-rename", Version: 1}

// Rename is a change of a saved host's name.
type Rename struct {
	Former string    `json:"former"`
	Name   string    `json:"name"`
	Time   time.Time `json:"time"`
}

// A Follower returns the changes that keep its records with a renamed host. They are written together with the rename.
type Follower func(Rename) ([]store.Op, error)

// Apply returns a reference to a host, such as "db" or "root@db:2222", as it reads after the rename.
func (r Rename) Apply(reference string) string {
	if reference == r.Former {
		return r.Name
	}
	typed, err := sshconfig.ParseTarget(reference)
	if err != nil || typed.Host != r.Former {
		return reference
	}
	reference = describe(typed.User, r.Name, 0)
	if typed.Port != 0 {
		reference += fmt.Sprint(":", typed.Port)
	}
	return reference
}

// ApplyFold is Apply for case-insensitive references.
func (r Rename) ApplyFold(reference string) string {
	if strings.EqualFold(reference, r.Former) {
		return r.Name
	}
	return r.Apply(reference)
}

// Renames are all renames, the oldest first. Records that say when they named a host find its present name through them.
type Renames []Rename

// Renames returns the renames so far.
func (s *Store) Renames() (Renames, error) { return renames.All(s.records) }

// Follow returns the current form of a reference that was made at a given time.
func (all Renames) Follow(reference string, since time.Time) string {
	for _, r := range all {
		if r.Time.After(since) {
			reference = r.Apply(reference)
		}
	}
	return reference
}

// Latest is the time of the last rename, or zero. Every later rename has a later time, even if the clock is set back.
func (all Renames) Latest() time.Time {
	if len(all) == 0 {
		return time.Time{}
	}
	return all[len(all)-1].Time
}

// ResolveSince is Resolve for a name that was noted at a given time, and whose host may have been renamed since.
func (s *Store) ResolveSince(ctx context.Context, name string, since time.Time) (Target, error) {
	all, err := s.Renames()
	if err != nil {
		return Target{}, err
	}
	return s.Resolve(ctx, all.Follow(name, since))
}

// ProfileOf returns the profile of a saved host, also by a name that it had before. A host that is not saved has none.
func (s *Store) ProfileOf(name string) (string, error) {
	h, err := s.LookUp(s.PresentName(name))
	if errors.Is(err, ErrNotSaved) {
		return "", nil
	}
	return h.Profile, err
}

// PresentName follows the renames of a name that no saved host has now.
func (s *Store) PresentName(name string) string {
	if _, err := s.LookUp(name); err == nil {
		return name
	}
	all, _ := s.Renames() // without them, the name stays as it is
	present := all.Follow(name, time.Time{})
	if present == name {
		return name
	}
	if _, err := s.LookUp(present); err != nil {
		return name // the host was removed later
	}
	return present
}

// rename returns the changes, besides that of the host's own record, that go with a new name.
func (s *Store) rename(former, name string) ([]store.Op, error) {
	earlier, err := s.Renames()
	if err != nil {
		return nil, err
	}
	r := Rename{Former: former, Name: name, Time: time.Now()}
	if !r.Time.After(earlier.Latest()) {
		r.Time = earlier.Latest().Add(time.Nanosecond)
	}
	ops := []store.Op{renames.Put(fmt.Sprintf("%020d", r.Time.UnixNano()), r)}
	for _, follow := range append([]Follower{s.followWithJumps}, s.Followers...) {
		more, err := follow(r)
		if err != nil {
			return nil, err
		}
		ops = append(ops, more...)
	}
	return ops, nil
}

// followWithJumps changes the hosts that jump through a renamed one. They would otherwise look for the old name on the network.
func (s *Store) followWithJumps(r Rename) ([]store.Op, error) {
	all, err := saved.All(s.records)
	if err != nil {
		return nil, err
	}
	var ops []store.Op
	for _, other := range all {
		hops := strings.Split(other.Jump, ",")
		for i, hop := range hops {
			hops[i] = r.Apply(hop)
		}
		jump := strings.Join(hops, ",")
		if jump == other.Jump || other.Name == r.Former {
			continue
		}
		if _, err := sshconfig.ParseTarget(r.Name); err != nil {
			return nil, &FieldError{"name", fmt.Errorf("%s jumps through this host, so its name must be one word", other.Name)}
		}
		other.Jump = jump
		ops = append(ops, put(other)...)
	}
	return ops, nil
}
