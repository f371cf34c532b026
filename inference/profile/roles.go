package profile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"hearth/inference"
	"hearth/store"
)

// roles holds the name of the profile that was chosen for a role.
var roles = store.Table[string]{Name: "role", Version: 1}

const defaultRole inference.Use = "default"

// ErrNoEmbedder is returned while no profile has the embedding role.
var ErrNoEmbedder = errors.New("no embedding model is set up: run `hearth model setup`, or give a profile the embedding role")

// Roles names the default profile and those that were given a role. A name is
// empty where there is none.
type Roles struct{ Default, Text, Coding, Agent, Embedding, Journal, Security string }

// Of names the profile that was given the role.
func (r Roles) Of(use inference.Use) string { return *r.field(use) }

func (r *Roles) field(use inference.Use) *string {
	switch use {
	case defaultRole:
		return &r.Default
	case inference.ForText:
		return &r.Text
	case inference.ForCoding:
		return &r.Coding
	case inference.ForAgent:
		return &r.Agent
	case inference.ForEmbedding:
		return &r.Embedding
	case inference.ForJournal:
		return &r.Journal
	case inference.ForSecurity:
		return &r.Security
	}
	return new("")
}

// Serving names the profile that the role's requests go to.
func (r Roles) Serving(use inference.Use) string {
	switch use {
	case inference.ForEmbedding:
		return r.Embedding
	case inference.ForAgent:
		return cmp.Or(r.Agent, r.Coding, r.Default)
	}
	return cmp.Or(r.Of(use), r.Of(use.Kind()), r.Default)
}

// Roles returns which profile has which role.
func (r *Registry) Roles() (Roles, error) {
	var all Roles
	standard, err := r.Find("")
	switch {
	case errors.Is(err, ErrVacant):
		all.Default = Vacant
	case err == nil:
		all.Default = standard.Name
	case !errors.Is(err, inference.ErrNoProfile):
		return all, err
	}
	for _, use := range inference.Uses() {
		name, err := r.assigned(use)
		if err == nil {
			*all.field(use), err = r.resolveVacant(name)
		}
		if err != nil {
			return all, err
		}
	}
	return all, nil
}

// SetRole gives a role to the named profile, or for an empty name to none.
func (r *Registry) SetRole(use inference.Use, name string) error {
	if !slices.Contains(inference.Uses(), use) {
		return fmt.Errorf("%q is no role; the roles are text, coding, agent, embedding, journal and security", use)
	}
	if name != "" {
		if _, err := r.findForRole(name, use); err != nil {
			return err
		}
	}
	return r.store.Batch(assign(use, name))
}

// SetDefault chooses the profile for requests that name none.
func (r *Registry) SetDefault(name string) error {
	p, err := r.findForRole(name, defaultRole)
	if err != nil {
		return err
	}
	return r.store.Batch(assign(defaultRole, p.Name))
}

// Choose returns the profile for a request: the explicit one, else that of the
// connection, else that of the role, else the default. A named profile that is
// gone is an error, since the next in line may be a cloud.
func (r *Registry) Choose(explicit, connection string, use inference.Use) (Profile, error) {
	name := cmp.Or(explicit, connection)
	if name == "" {
		all, err := r.Roles()
		if err != nil {
			return Profile{}, err
		}
		name = all.Serving(use)
		if name == "" && use == inference.ForEmbedding {
			return Profile{}, ErrNoEmbedder
		} else if name == Vacant {
			return Profile{}, ErrVacant
		}
	}
	p, err := r.findForRole(name, use)
	if err != nil && explicit == "" && connection != "" {
		err = fmt.Errorf("edit the host to choose another profile for it: %w", err)
	}
	return p, err
}

// findForRole is Find, for a profile that can do what the role needs.
func (r *Registry) findForRole(name string, use inference.Use) (Profile, error) {
	p, err := r.Find(name)
	switch {
	case err != nil || use == "" || p.Embeds == (use == inference.ForEmbedding):
		return p, err
	case p.Embeds:
		return p, errEmbeds(p.Name)
	}
	return p, fmt.Errorf("the profile %q chats, and makes no embeddings; choose one that was added for embeddings", p.Name)
}

func (r *Registry) assigned(role inference.Use) (string, error) {
	name, err := roles.Get(r.store, string(role))
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return name, err
}

func assign(role inference.Use, name string) store.Op {
	if name == "" {
		return roles.Delete(string(role))
	}
	return roles.Put(string(role), name)
}

func errEmbeds(name string) error {
	return fmt.Errorf("the profile %q makes embeddings, and cannot chat; choose another", name)
}
