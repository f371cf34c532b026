// Package allow remembers approvals, such as "always allow `go test` in this folder".
//
// A [Rule] covers one simple command, by its parsed words. Everything else on the line must be read-only, and must not
// change the shell's state.
package allow

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/sessions/hosts"
	"hearth/store"
	"hearth/store/policy"
)

const maxRules = 1000

var rules = store.Table[Rule]{Name: "allow", Version: 1}

// Rule is a remembered approval.
type Rule struct {
	ID string `json:"id"`
	// Words are the first words of the commands that the rule covers. With Exact, they are the whole command.
	Words []string `json:"words"`
	Exact bool     `json:"exact,omitempty"`
	// Dir is the folder where the rule applies, including subfolders. On a host it may be empty, meaning everywhere.
	Dir string `json:"dir,omitempty"`
	// Host is empty for this computer. Address is what that name resolved to, and must still match.
	Host    string `json:"host,omitempty"`
	Address string `json:"address,omitempty"`
	// Bound means that the rule was created from an approval prompt, so it applies only to the Targets shown there, such as a
	// Kubernetes context.
	Bound   bool      `json:"bound,omitempty"`
	Targets []string  `json:"targets,omitempty"`
	Added   time.Time `json:"added"`
}

// Command is the rule's words as they would be typed.
func (r Rule) Command() string {
	if r.Exact {
		return quoted(r.Words)
	}
	return quoted(r.Words) + " …"
}

// Scope says where the rule holds.
func (r Rule) Scope() string {
	if len(r.Targets) > 0 {
		return r.place() + " (" + text.Line(strings.Join(r.Targets, "; ")) + ")"
	}
	return r.place()
}

// HoldsFor reports whether the rule holds for a command with these targets.
func (r Rule) HoldsFor(targets []string) bool { return !r.Bound || slices.Equal(r.Targets, targets) }

func (r Rule) place() string {
	switch {
	case r.Host == "":
		return text.Line("in " + r.Dir)
	case r.Dir == "":
		return text.Line("on " + r.Host)
	}
	return text.Line("in " + r.Dir + " on " + r.Host)
}

// At returns the rule for a folder on a host. A nil host is this computer.
func (r Rule) At(host *hosts.Target, dir string) Rule {
	r.Host, r.Address, r.Dir = "", "", realDir(host, dir)
	if host != nil {
		r.Host, r.Address = host.Name, host.Settings.Target()
	}
	return r
}

// realDir follows the links of a local folder, so that a link below a rule's folder does not lead out of it.
func realDir(host *hosts.Target, dir string) string {
	if host != nil && dir != "" {
		return path.Clean(dir)
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && dir != "" {
		return resolved
	}
	return dir
}

// Store holds the rules. It is safe for concurrent use.
type Store struct {
	Records *store.Store
	Hosts   *hosts.Store
	Masker  func() (*mask.Masker, error)
	Policy  func() policy.Policy
}

// List returns the rules, the oldest first.
func (s *Store) List() ([]Rule, error) {
	all, err := rules.All(s.Records)
	slices.SortFunc(all, func(a, b Rule) int { return a.Added.Compare(b.Added) })
	return all, err
}

// For returns the rules that hold in a folder of a host. Where the policy forbids unasked changes, none does.
func (s *Store) For(ctx context.Context, host *hosts.Target, dir string) []Rule {
	all, _ := s.List() // without them, the user is asked
	if len(all) == 0 || !s.Policy().Allows(policy.Unasked) {
		return nil
	}
	here, names := Rule{}.At(host, dir), []string{""}
	if host != nil {
		names = s.Hosts.Names(ctx, host.Name, host)
	}
	return slices.DeleteFunc(all, func(r Rule) bool {
		inside := r.Dir == "" || strings.HasPrefix(filepath.ToSlash(here.Dir)+"/", strings.TrimSuffix(filepath.ToSlash(r.Dir), "/")+"/")
		return !inside || r.Address != here.Address || !slices.Contains(names, r.Host)
	})
}

// Add stores a rule, and returns it as stored. One that is there already is not added again.
func (s *Store) Add(r Rule) (Rule, error) {
	if err := s.check(r); err != nil {
		return r, err
	}
	all, err := s.List()
	if err != nil {
		return r, err
	}
	for _, other := range all {
		sameCommand := slices.Equal(other.Words, r.Words) && other.Exact == r.Exact
		if sameCommand && other.Scope() == r.Scope() && other.Address == r.Address && (!other.Bound || r.Bound) {
			return other, nil
		}
	}
	if len(all) >= maxRules {
		return r, fmt.Errorf("there are %d remembered approvals, which is their limit; remove some", maxRules)
	}
	r.ID, r.Added = strings.ToLower(rand.Text()[:6]), time.Now()
	return r, s.Records.Batch(rules.Insert(r.ID, r))
}

func (s *Store) check(r Rule) error {
	if err := s.Policy().Check(policy.Unasked); err != nil {
		return err
	}
	if err := cmp.Or(checkWords(r.Words), checkDir(r)); err != nil {
		return err
	}
	masker, err := s.Masker()
	if err != nil {
		return err
	}
	if line, kind := masker.First(quoted(r.Words)); line > 0 {
		return fmt.Errorf("the command holds what may be a %s, and approvals are not encrypted; give only the words before it", kind)
	}
	return nil
}

func checkDir(r Rule) error {
	switch {
	case r.Host != "" && (r.Dir == "" || path.IsAbs(r.Dir)):
		return nil
	case r.Host != "":
		return errors.New("give the folder on the host in full, starting with /")
	case !filepath.IsAbs(r.Dir):
		return errors.New("an approval on this computer needs a folder, with its full path")
	}
	if info, err := os.Stat(r.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is no folder; name one that exists", text.Line(r.Dir))
	}
	return nil
}

// Remove deletes the rule with an ID, or the one rule that has those words.
func (s *Store) Remove(name string) (Rule, error) {
	if rules.Damaged(s.Records, name) {
		return Rule{ID: name}, s.Records.Batch(rules.Delete(name))
	}
	all, err := s.List()
	words, _ := Words(name) // an ID is one word
	all = slices.DeleteFunc(all, func(r Rule) bool { return r.ID != strings.ToLower(name) && !slices.Equal(r.Words, words) })
	switch {
	case err != nil:
		return Rule{}, err
	case len(all) == 0:
		return Rule{}, fmt.Errorf("there is no approval %q; `hearth allow list` shows them", name)
	case len(all) > 1:
		return Rule{}, fmt.Errorf("%d approvals are for %q; give the ID from `hearth allow list`", len(all), name)
	}
	return all[0], s.Records.Batch(rules.Delete(all[0].ID))
}

// FollowRename is a hosts.Follower.
func (s *Store) FollowRename(rename hosts.Rename) (ops []store.Op, _ error) {
	all, err := s.List()
	for _, r := range all {
		if host := rename.Apply(r.Host); host != r.Host {
			r.Host = host
			ops = append(ops, rules.Put(r.ID, r))
		}
	}
	return ops, err
}
