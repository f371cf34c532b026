package skills

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"hearth/assets"
	"hearth/inference/mask"
	"hearth/knowledge/internal/usertext"
	"hearth/store"
)

var (
	saved = store.Table[Skill]{Name: "skill", Version: 1}
	used  = store.Table[Usage]{Name: "skill-use", Version: 1}
)

// ErrExists says that a skill's name is taken.
var ErrExists = errors.New("there is a skill of that name already")

var builtIn = sync.OnceValue(func() (all []Skill) {
	names, _ := fs.Glob(assets.Skills, "skills/*.md") // the pattern is valid
	for _, name := range names {
		data, _ := assets.Skills.ReadFile(name) // it was just listed
		s, err := parse(name, string(data))
		if err != nil {
			panic(err)
		}
		all = append(all, s)
	}
	return all
})

// Library is the built-in skills and the user's. A saved skill hides the built-in one of its name.
// It is safe for concurrent use.
type Library struct {
	records *store.Store
	masking usertext.Masking
}

// New returns the library in records. It refuses to save what masker recognises.
func New(records *store.Store, masker func() (*mask.Masker, error)) *Library {
	return &Library{records, masker}
}

// List returns all skills, by name.
func (l *Library) List() ([]Skill, error) {
	all, err := saved.All(l.records)
	if err != nil {
		return nil, fmt.Errorf("reading the skills: %w", err)
	}
	for _, s := range builtIn() {
		if index(all, s.Name) < 0 {
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b Skill) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return all, nil
}

// Find returns the skill of a name, in any letter case.
func (l *Library) Find(name string) (Skill, error) {
	all, err := l.List()
	if i := index(all, name); i >= 0 {
		return all[i], nil
	}
	return Skill{}, cmp.Or(err, fmt.Errorf("there is no skill %q; `hearth skill list` names them", name))
}

// Save stores s in place of the skill named former, or as a new one if that is empty.
func (l *Library) Save(s Skill, former string) error {
	s, err := s.normalized()
	if err != nil {
		return err
	}
	metadata := s.Name + "\n" + s.Description + "\n" + strings.Join(s.Tags, ", ")
	err = cmp.Or(l.masking.Refuse("the instructions", s.Body), l.masking.Refuse("the name, description and tags", metadata))
	if err != nil {
		return err
	}
	s.Saved = time.Now()
	if id(former) == id(s.Name) {
		return l.records.Batch(saved.Put(id(s.Name), s))
	}
	ops := []store.Op{saved.Insert(id(s.Name), s)}
	if former != "" {
		usage, err := l.usage(former)
		if err != nil {
			return err
		}
		ops = append(ops, used.Put(id(s.Name), usage), saved.Delete(id(former)), used.Delete(id(former)))
	}
	err = store.ErrExists
	if !s.BuiltIn() {
		err = l.records.Batch(ops...)
	}
	if errors.Is(err, store.ErrExists) {
		return fmt.Errorf("%s: %w", s.Name, ErrExists)
	}
	return err
}

// Enable switches a skill on or off.
func (l *Library) Enable(name string, on bool) error {
	s, err := l.Find(name)
	if err != nil {
		return err
	}
	s.Enabled = on
	// Disabling and enabling a built-in skill must not store a copy, which would hide its later updates.
	if i := index(builtIn(), name); i >= 0 && len(s.Hosts) == 0 && s.Markdown() == builtIn()[i].Markdown() {
		return l.records.Batch(saved.Delete(id(name)))
	}
	s.Saved = time.Now()
	return l.records.Batch(saved.Put(id(name), s))
}

// AddRule appends a rule to a skill's instructions.
func (l *Library) AddRule(name, rule string) error {
	s, err := l.Find(name)
	if err != nil {
		return err
	} else if rule = usertext.Line(rule); rule == "" {
		return errors.New("the rule is empty; write what the model should keep to")
	} else if err := l.masking.Refuse("the rule", rule); err != nil {
		return err
	}
	s.Body += "\n- " + rule
	return l.Save(s, name)
}

// Remove deletes a skill. A built-in one is reset to its original.
func (l *Library) Remove(name string) error {
	if saved.Damaged(l.records, id(name)) {
		return l.records.Batch(saved.Delete(id(name)), used.Delete(id(name)))
	}
	s, err := l.Find(name)
	if err != nil {
		return err
	} else if s.Saved.IsZero() {
		return fmt.Errorf("%s is built in and cannot be deleted; disable it instead", s.Name)
	}
	return l.records.Batch(saved.Delete(id(name)), used.Delete(id(name)))
}

// Used counts one use of a skill.
func (l *Library) Used(name string) error {
	return used.Update(l.records, id(name), func(u *Usage) { u.Count, u.Last = u.Count+1, time.Now() })
}

func (l *Library) usage(name string) (Usage, error) { return used.GetOrZero(l.records, id(name)) }

// Stats is List with sizes and use counts.
func (l *Library) Stats() (stats []Stat, _ error) {
	all, err := l.List()
	for _, s := range all {
		u, err := l.usage(s.Name)
		if err != nil {
			return nil, err
		}
		stats = append(stats, stat(s, u, time.Now()))
	}
	return stats, err
}
