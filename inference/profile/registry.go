package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/inference"
	"hearth/store"
)

var profiles = store.Table[Profile]{Name: "profile", Version: 1}

// Registry is the profiles and models of a store. It is safe for concurrent use.
type Registry struct{ store *store.Store }

// NewRegistry returns the registry in s, without opening s.
func NewRegistry(s *store.Store) *Registry { return &Registry{s} }

// Records returns the store that holds the registry.
func (r *Registry) Records() *store.Store { return r.store }

// Add stores a new profile. Adding the same one again changes nothing.
func (r *Registry) Add(p Profile) error {
	p, err := r.checked(p)
	if err != nil {
		return err
	}
	if err := r.permitted("", p); err != nil {
		return err
	}
	p.Added = time.Now().UTC()
	err = r.store.Batch(profiles.Insert(p.Name, p))
	if !errors.Is(err, store.ErrExists) {
		return err
	}
	old, err := r.Find(p.Name)
	p.Added, p.Detected = old.Added, old.Detected
	if err != nil || old == p {
		return err
	}
	return errTaken(p.Name)
}

// Update replaces the profile named old with p. If the name changes, its roles,
// its spending and the fallbacks that name it follow.
func (r *Registry) Update(old string, p Profile) error {
	before, err := r.named(old)
	if err != nil {
		return err
	}
	if p, err = r.checked(p); err != nil {
		return err
	}
	if err := r.permitted(old, p); err != nil {
		return err
	}
	p.Added = before.Added
	p.Detected = Detected{}
	if p.sameModel(before) {
		p.Detected = before.Detected
		// Some models take tools only at some efforts. A change of the protocol is the user's way to have them tried again.
		p.NoTools = before.NoTools && p.Protocol == before.Protocol && p.Effort == before.Effort
	}
	if p.Embeds != before.Embeds {
		return fmt.Errorf("the profile %q cannot change between chat and embeddings; add another", old)
	}
	if p.Name == old {
		return r.store.Batch(profiles.Put(old, p))
	}
	if p.Fallback == old {
		return errOwnFallback
	}
	ops, err := r.redirect(func(name string) bool { return name == old }, p.Name)
	if err != nil {
		return err
	}
	if used, err := spending.Get(r.store, old); err == nil {
		ops = append(ops, spending.Put(p.Name, used))
	}
	err = r.store.Batch(append(ops, spending.Delete(old), profiles.Delete(old), profiles.Insert(p.Name, p))...)
	if errors.Is(err, store.ErrExists) {
		return errTaken(p.Name)
	}
	return err
}

// checked returns p as it is stored, or what is wrong with it.
func (r *Registry) checked(p Profile) (Profile, error) {
	if err := p.Check(); err != nil {
		return p, err
	}
	if p.Provider == Local {
		if _, err := r.Model(p.Model); err != nil {
			return p, err
		}
	}
	// People often paste the full endpoint from a vendor's example.
	p.URL = strings.TrimSuffix(strings.TrimRight(p.URL, "/"), "/chat/completions")
	if p.Fallback == "" {
		return p, nil
	}
	other, err := r.named(p.Fallback)
	switch {
	case p.Fallback == p.Name:
		err = errOwnFallback
	case p.Masked() || p.Embeds:
		err = errors.New("only a profile that chats on this computer can have a fallback; take the fallback away")
	case err == nil && other.Embeds:
		err = errEmbeds(other.Name)
	}
	return p, err
}

// List returns the profiles: the default, then the others from the oldest on.
// The oldest that can chat is the default until another is chosen.
func (r *Registry) List() ([]Profile, error) {
	all, err := r.oldestFirst()
	if err != nil {
		return nil, err
	}
	chosen, err := r.chosenDefault()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(p Profile) bool { return p.Name == chosen })
	if i < 0 {
		i = slices.IndexFunc(all, func(p Profile) bool { return !p.Embeds })
	}
	if i > 0 {
		all = slices.Concat(all[i:i+1], all[:i], all[i+1:])
	}
	return all, nil
}

func (r *Registry) oldestFirst() ([]Profile, error) {
	all, err := profiles.All(r.store)
	slices.SortStableFunc(all, func(a, b Profile) int { return a.Added.Compare(b.Added) })
	return all, err
}

// chosenDefault is empty until the user chooses one.
func (r *Registry) chosenDefault() (string, error) {
	name, err := r.assigned(defaultRole)
	if err != nil {
		return "", err
	}
	return r.resolveVacant(name)
}

// Find returns the named profile, or for an empty name the default, or
// inference.ErrNoProfile.
func (r *Registry) Find(name string) (Profile, error) {
	if name != "" {
		return r.named(name)
	}
	if chosen, _ := r.chosenDefault(); chosen == Vacant { // List reports an error
		return Profile{}, ErrVacant
	}
	all, err := r.List()
	if err != nil {
		return Profile{}, err
	}
	var first Profile
	if len(all) > 0 && !all[0].Embeds {
		first = all[0]
	}
	if err := r.checkDefault(first); err != nil {
		return Profile{}, err
	}
	if first.Name == "" {
		return Profile{}, inference.ErrNoProfile
	}
	return first, nil
}

func (r *Registry) named(name string) (Profile, error) {
	p, err := profiles.Get(r.store, name)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("there is no profile named %q; `hearth profile list` shows them", name)
	}
	return p, err
}

// errOtherModel says that a profile does not have the model about which something was learnt.
var errOtherModel = errors.New("the profile has another model")

// withSameModel returns the stored profile, if that has the model of asked.
func (r *Registry) withSameModel(asked Profile) (Profile, error) {
	p, err := r.named(asked.Name)
	if err == nil && !p.sameModel(asked) {
		err = errOtherModel
	}
	return p, err
}

// SetOpensThinking records what a reply showed about the template of asked. It fails if the stored profile has another model.
func (r *Registry) SetOpensThinking(asked Profile, opens bool) error {
	p, err := r.withSameModel(asked)
	if err != nil {
		return err
	}
	p.OpensThinking = opens
	return r.store.Batch(profiles.Put(p.Name, p))
}

// SetNoTools records that the model of asked takes no tools. It fails if the stored profile has another model.
func (r *Registry) SetNoTools(asked Profile) error {
	p, err := r.withSameModel(asked)
	if err != nil {
		return err
	}
	p.NoTools = true
	return r.store.Batch(profiles.Put(p.Name, p))
}

// Remove deletes a profile.
func (r *Registry) Remove(name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if _, err := r.Find(name); err != nil && !store.IsDamaged(err) {
		return err
	}
	_, ops, err := r.removal(func(p Profile) bool { return p.Name == name })
	if err != nil {
		return err
	}
	return r.store.Batch(ops...)
}

// removal also forgets whatever names the profiles, so that a later profile of the same name does not inherit it.
func (r *Registry) removal(match func(Profile) bool) (names []string, ops []store.Op, err error) {
	all, unreadable, err := profiles.Scan(r.store, "")
	if err != nil {
		return nil, nil, err
	}
	for _, record := range unreadable {
		// It may have been local. As in checkDefault, it counts as the oldest only if it was used.
		damaged := Profile{Name: record.ID, Provider: Local}
		if _, err := spending.Get(r.store, record.ID); errors.Is(err, store.ErrNotFound) {
			damaged.Added = time.Now()
		}
		all = append(all, damaged)
	}
	for _, p := range all {
		if match(p) {
			names, ops = append(names, p.Name), append(ops, profiles.Delete(p.Name), spending.Delete(p.Name))
		}
	}
	forget, err := r.redirect(func(name string) bool { return slices.Contains(names, name) }, "")
	if err != nil {
		return nil, nil, err
	}
	keep, err := r.keepLocal(all, match)
	return names, slices.Concat(forget, keep, ops), err
}

// redirect points the roles and fallbacks that name a matching profile at another, or at none.
func (r *Registry) redirect(match func(name string) bool, to string) (ops []store.Op, err error) {
	for _, role := range append(inference.Uses(), defaultRole) {
		name, err := r.assigned(role)
		if err != nil {
			return nil, err
		}
		if match(name) {
			ops = append(ops, assign(role, to))
		}
	}
	all, err := profiles.All(r.store)
	for _, p := range all {
		if match(p.Fallback) {
			p.Fallback, p.FallbackUnasked = to, p.FallbackUnasked && to != ""
			ops = append(ops, profiles.Put(p.Name, p))
		}
	}
	return ops, err
}

// FollowRename returns the changes that keep profiles with a renamed SSH host.
func (r *Registry) FollowRename(renamed func(host string) string) (ops []store.Op, err error) {
	all, _, err := profiles.Scan(r.store, "")
	for _, p := range all {
		if p.Via != "" && renamed(p.Via) != p.Via {
			p.Via = renamed(p.Via)
			ops = append(ops, profiles.Put(p.Name, p))
		}
	}
	return ops, err
}

var errOwnFallback = errors.New("a profile cannot be its own fallback; name another")

func errTaken(name string) error {
	return fmt.Errorf("a profile named %q already exists; choose another name, or remove it first with `hearth profile remove`", name)
}
