package profile

import (
	"errors"
	"slices"

	"hearth/inference"
	"hearth/store"
)

// Vacant stands for a name in [Roles] where a local profile was removed, and only a cloud is left to take its place.
// The role's requests fail until the user assigns the role to a profile, or adds a local profile. No profile has this
// name.
const Vacant = "-"

// ErrVacant is the error of a request to a role without a profile.
var ErrVacant = errors.New("the local profile for this was removed, and its work goes to a cloud only if you say so: " +
	"choose a profile under Roles in the AI Manager, or with `hearth profile default NAME` or `hearth profile role ROLE NAME`")

func chats(p Profile) bool { return !p.Embeds }

func chatsLocally(p Profile) bool { return chats(p) && !p.Masked() }

// resolveVacant returns name, or for a vacant role the first local profile if there is one.
func (r *Registry) resolveVacant(name string) (string, error) {
	if name != Vacant {
		return name, nil
	}
	all, err := r.oldestFirst()
	if i := slices.IndexFunc(all, chatsLocally); i >= 0 {
		name = all[i].Name
	}
	return name, err
}

// storedRoles is Roles as it is stored, which also works while a profile is damaged. all has the oldest first.
func (r *Registry) storedRoles(all []Profile) (held Roles, err error) {
	for _, use := range append(inference.Uses(), defaultRole) {
		name, err := r.assigned(use)
		if err == nil {
			*held.field(use), err = r.resolveVacant(name)
		}
		if err != nil {
			return held, err
		}
	}
	if i := slices.IndexFunc(all, chats); held.Default == "" && i >= 0 {
		held.Default = all[i].Name
	}
	return held, nil
}

// keepLocal returns the changes that keep the work of removed local profiles from passing to a cloud.
func (r *Registry) keepLocal(all []Profile, removed func(Profile) bool) (ops []store.Op, err error) {
	slices.SortStableFunc(all, func(a, b Profile) int { return a.Added.Compare(b.Added) })
	before, err := r.storedRoles(all)
	if err != nil {
		return nil, err
	}
	left := slices.DeleteFunc(slices.Clone(all), removed)
	oldest := slices.IndexFunc(left, chats)
	if oldest < 0 { // no chat profile is left, so the next one starts afresh
		return r.redirect(func(name string) bool { return name == Vacant }, "")
	}
	find := func(list []Profile, name string) (Profile, bool) {
		i := slices.IndexFunc(list, func(p Profile) bool { return p.Name == name })
		if i < 0 {
			return Profile{}, false
		}
		return list[i], true
	}

	// A role comes after those that it falls back on.
	order := []inference.Use{
		defaultRole, inference.ForText, inference.ForCoding, inference.ForAgent, inference.ForJournal, inference.ForSecurity,
	}
	after := before
	for _, use := range order {
		name := after.field(use)
		holder, held := find(all, *name)
		if !held || !removed(holder) {
			continue
		}
		*name = ""
		if use == defaultRole {
			*name = left[oldest].Name
		}
		if heir, found := find(left, after.Serving(use)); found && heir.Masked() && !holder.Masked() {
			*name = Vacant
			ops = append(ops, assign(use, Vacant))
		}
	}
	return ops, nil
}

// UnaskedCloud names the cloud profile that gets p's requests without a question when p fails, or is empty.
func (r *Registry) UnaskedCloud(p Profile) string {
	if p.Fallback == "" || !p.FallbackUnasked {
		return ""
	}
	if fallback, err := r.named(p.Fallback); err != nil || !fallback.Masked() {
		return ""
	}
	return p.Fallback
}
