// Package memory keeps the user's standing rules, their history, and the reference files that they approved. It saves what
// it is told to: asking the user first is the caller's job.
package memory

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hearth/inference/mask"
	"hearth/knowledge/internal/usertext"
	"hearth/store"
	"hearth/store/policy"
)

const (
	// MaxRule is the most characters of a rule.
	MaxRule = 300
	// ThisComputer is the Host of what holds only for the local connection.
	ThisComputer = usertext.ThisComputer

	maxRules    = 1000
	keptChanges = 500
)

var (
	rules   = store.Table[Rule]{Name: "memory", Version: 1}
	changes = store.Table[Change]{Name: "memory-change", Version: 1}
)

// Rule is one thing that the model is always told.
type Rule struct {
	ID string `json:"id"`
	// Host is the connection that it holds for. Empty means all.
	Host  string    `json:"host,omitempty"`
	Text  string    `json:"text"`
	Added time.Time `json:"added"`
}

// Scope says where the rule holds.
func (r Rule) Scope() string { return cmp.Or(r.Host, "everywhere") }

// Change is a step in the history. Before is zero for a new rule, and After for a removed one.
type Change struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Before Rule      `json:"before,omitzero"`
	After  Rule      `json:"after,omitzero"`
}

// Describe returns what was done, and to which rule.
func (c Change) Describe() (verb string, r Rule) {
	switch {
	case c.Before.ID == "":
		return "added", c.After
	case c.After.ID == "":
		return "removed", c.Before
	}
	return "changed", c.After
}

func (c Change) key() string { return fmt.Sprintf("%020d", c.Time.UnixNano()) }

func newID() string { return strings.ToLower(rand.Text()[:6]) }

// Store holds the rules and reference files. It is safe for concurrent use.
type Store struct {
	records *store.Store
	masking usertext.Masking
}

// New returns the memory in records. It refuses to save what masker recognises.
func New(records *store.Store, masker func() (*mask.Masker, error)) *Store {
	return &Store{records, masker}
}

// List returns all rules: the global ones and then each host's, the oldest first.
func (s *Store) List() ([]Rule, error) {
	all, err := rules.All(s.records)
	if err != nil {
		return nil, fmt.Errorf("reading the memory: %w", err)
	}
	slices.SortFunc(all, func(a, b Rule) int { return cmp.Or(cmp.Compare(a.Host, b.Host), a.Added.Compare(b.Added)) })
	return all, nil
}

// For returns the rules that hold under any of a host's names; that of this computer is empty. The host's own come first.
func (s *Store) For(hostNames ...string) ([]Rule, error) {
	all, err := s.List()
	all = slices.DeleteFunc(all, func(r Rule) bool { return r.Host != "" && !usertext.MeansAny(r.Host, hostNames) })
	slices.SortStableFunc(all, func(a, b Rule) int { return len(b.Host) - len(a.Host) })
	return all, err
}

// Find returns the rule with an ID.
func (s *Store) Find(id string) (Rule, error) {
	r, err := rules.Get(s.records, strings.ToLower(id))
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("there is no rule %q; `hearth memory list` shows their IDs", id)
	}
	return r, err
}

// Save adds a rule that has no ID, or else replaces the one that has it.
func (s *Store) Save(r Rule) (Change, error) {
	if err := policy.InForce().Check(policy.Memory); err != nil {
		return Change{}, err
	}
	if err := s.masking.Refuse("the rule", r.Text); err != nil {
		return Change{}, err
	}
	r.Text, r.Host = usertext.Line(r.Text), usertext.Line(r.Host)
	if n := utf8.RuneCountInString(r.Text); n == 0 {
		return Change{}, errors.New("the rule is empty; write what the model should keep to")
	} else if n > MaxRule {
		return Change{}, fmt.Errorf("the rule has %d characters and may have %d; shorten it, or make it a skill", n, MaxRule)
	}
	if err := s.masking.Refuse("the rule", r.Text); err != nil { // tidying may have joined the parts of a secret
		return Change{}, err
	}
	all, err := s.List()
	if err != nil {
		return Change{}, err
	}
	var before Rule
	for _, other := range all {
		if other.ID == r.ID {
			before = other
		} else if strings.EqualFold(other.Text, r.Text) && strings.EqualFold(other.Host, r.Host) {
			return Change{}, fmt.Errorf("that is remembered already, as rule %s", other.ID)
		}
	}
	if before.ID == "" && len(all) >= maxRules {
		return Change{}, fmt.Errorf("the memory holds %d rules, which is its limit; remove some", maxRules)
	}
	if r.ID == "" {
		r.ID, r.Added = newID(), time.Now()
	}
	return s.change(before, r)
}

// Remove forgets a rule. The history keeps it.
func (s *Store) Remove(id string) (Change, error) {
	r, err := s.Find(id)
	if store.IsDamaged(err) {
		r = Rule{ID: strings.ToLower(id), Text: "(a damaged rule)"}
	} else if err != nil {
		return Change{}, err
	}
	return s.change(r, Rule{})
}

func (s *Store) change(before, after Rule) (Change, error) {
	history, err := s.History()
	if err != nil {
		return Change{}, err
	}
	c := Change{ID: newID(), Time: time.Now(), Before: before, After: after}
	ops := []store.Op{changes.Put(c.key(), c), rules.Put(after.ID, after)}
	if after.ID == "" {
		ops[1] = rules.Delete(before.ID)
	}
	for _, old := range history[min(len(history), keptChanges-1):] {
		ops = append(ops, changes.Delete(old.key()))
	}
	return c, s.records.Batch(ops...)
}

// History returns the changes, the newest first.
func (s *Store) History() ([]Change, error) {
	all, err := changes.All(s.records)
	slices.Reverse(all)
	return all, err
}

// ClearHistory forgets all changes, and with them the rules that were removed.
func (s *Store) ClearHistory() error {
	ops, err := changes.DeleteUnder(s.records, "")
	if len(ops) == 0 {
		return err
	}
	return s.records.Batch(ops...)
}

// Undo puts a rule back as it was before a change, or before the last one if id is empty. That is a change too.
func (s *Store) Undo(id string) (Change, error) {
	all, err := s.History()
	i := slices.IndexFunc(all, func(c Change) bool { return id == "" || strings.EqualFold(c.ID, id) })
	switch {
	case i < 0:
		return Change{}, cmp.Or(err, errors.New("there is no such change; `hearth memory history` lists them"))
	case all[i].Before.ID == "":
		return s.Remove(all[i].After.ID)
	}
	return s.Save(all[i].Before)
}
