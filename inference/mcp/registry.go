package mcp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/store"
	"hearth/store/policy"
	"hearth/store/vault"
)

var servers = store.Table[Server]{Name: "mcp", Version: 1}

// Registry is the user's servers, and the connections to those in use. It is safe for concurrent use.
type Registry struct {
	records  *store.Store
	profiles *profile.Registry
	gateway  *gateway.Gateway
	vault    *vault.Vault
	pool     pool
}

// NewRegistry opens nothing and starts nothing.
func NewRegistry(profiles *profile.Registry, exit *gateway.Gateway, secrets *vault.Vault) *Registry {
	return &Registry{records: profiles.Records(), profiles: profiles, gateway: exit, vault: secrets}
}

// Close ends the servers that this registry has started.
func (r *Registry) Close() { r.pool.close() }

func recordID(name string) string { return strings.ToLower(name) }

func secretName(server, variable string) string { return "mcp/" + recordID(server) + "/" + variable }

// List returns the servers by name. It also ends those that another process has switched off or removed.
func (r *Registry) List() ([]Server, error) {
	all, err := servers.All(r.records)
	if err == nil {
		r.pool.keepOnly(all)
	}
	return all, err
}

// Find returns a server. Letter case does not matter.
func (r *Registry) Find(name string) (Server, error) {
	s, err := servers.Get(r.records, recordID(name))
	if errors.Is(err, store.ErrNotFound) {
		return s, fmt.Errorf("there is no MCP server %q; `hearth mcp list` shows them", name)
	}
	return s, err
}

// Add saves a new server without starting it. Use [Registry.Refresh] to learn its tools.
func (r *Registry) Add(ctx context.Context, s Server) error {
	if err := r.checkSave(s); err != nil {
		return err
	}
	taken := fmt.Errorf("there is already an MCP server %q; change or remove that, or choose another name", s.Name)
	if _, err := servers.Get(r.records, recordID(s.Name)); err == nil || store.IsDamaged(err) {
		return taken
	}
	if err := r.storeSecrets(ctx, &s); err != nil {
		return err
	}
	s.Saved, s.Tools = time.Now(), []Tool{}
	err := r.records.Batch(servers.Insert(recordID(s.Name), s))
	if errors.Is(err, store.ErrExists) {
		return taken
	}
	return err
}

// Update saves how a server is reached. With another command or URL, its tools are listed again, and must be allowed again.
func (r *Registry) Update(ctx context.Context, s Server) error {
	if err := r.checkSave(s); err != nil {
		return err
	}
	before, err := r.Find(s.Name)
	if err != nil {
		return err
	}
	for _, v := range s.Variables {
		if v.Secret && v.Value == "" && before.origin() != s.origin() {
			return fmt.Errorf("the secret %s was given for %s; enter it again, or remove it", v.Name, before.Destination())
		}
	}
	if err := r.storeSecrets(ctx, &s); err != nil {
		return err
	}
	err = r.Change(s.Name, func(stored *Server) error {
		if stored.URL != s.URL || !slices.Equal(stored.Command, s.Command) {
			stored.Listed = false
			stored.Tools = []Tool{}
			stored.Allowed = nil
		}
		stored.Command = s.Command
		stored.Dir = s.Dir
		stored.URL = s.URL
		stored.Variables = s.Variables
		stored.Trusted = s.Trusted
		stored.TimeoutSeconds = s.TimeoutSeconds
		stored.Saved = time.Now()
		return nil
	})
	if err != nil {
		return err
	}
	return r.forgetSecrets(s.Name, s.Variables)
}

// checkSave counts a server as a new destination, as the policy does for a profile.
func (r *Registry) checkSave(s Server) error {
	if err := policy.InForce().Check(policy.Agent, policy.NewProfiles); err != nil {
		return fmt.Errorf("MCP servers cannot be added or changed: %w", err)
	}
	return s.Check()
}

// Change changes a server's switches and permissions, while no other process does.
func (r *Registry) Change(name string, change func(*Server) error) error {
	var s Server
	err := r.locked(func() (err error) {
		if s, err = r.Find(name); err != nil {
			return err
		}
		if err := change(&s); err != nil {
			return err
		}
		return r.records.Batch(servers.Put(recordID(name), s))
	})
	if err == nil && s.Disabled {
		r.pool.stop(name)
	}
	return err
}

// Remove ends a server, and deletes it with its secrets. It also removes a damaged record.
func (r *Registry) Remove(name string) error {
	err := r.locked(func() error {
		if _, err := r.Find(name); err != nil && !store.IsDamaged(err) {
			return err
		}
		return r.records.Batch(servers.Delete(recordID(name)))
	})
	if err != nil {
		return err
	}
	r.pool.stop(name)
	return r.forgetSecrets(name, nil)
}

func (r *Registry) locked(do func() error) error {
	if _, err := r.records.Get(servers.Name); err != nil && !errors.Is(err, store.ErrNotFound) {
		return err // opening the store makes the folder of the lock
	}
	lock := flock.New(filepath.Join(r.records.Dir(), "run", servers.Name+".lock"))
	defer lock.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("another Hearth is changing the MCP servers; try again: %w", err)
	}
	return do()
}

// FollowRename returns the changes that keep the switches of a host whose name rename changes.
func (r *Registry) FollowRename(rename func(host string) string) (ops []store.Op, _ error) {
	all, err := servers.All(r.records)
	for _, s := range all {
		before, changed := s.Hosts, false
		s.Hosts = nil
		for host, on := range before {
			if rename(host) == host {
				s.EnableHost(host, on)
			}
		}
		for host, on := range before {
			if rename(host) != host {
				s.EnableHost(rename(host), on)
				changed = true
			}
		}
		if changed {
			ops = append(ops, servers.Put(recordID(s.Name), s))
		}
	}
	return ops, err
}

// storeSecrets moves the values of secret variables to the vault.
func (r *Registry) storeSecrets(ctx context.Context, s *Server) error {
	kept, err := r.vault.Names()
	if err != nil {
		return err
	}
	s.Variables = slices.Clone(s.Variables)
	for _, v := range s.Variables {
		if v.Secret && v.Value == "" && !slices.Contains(kept, secretName(s.Name, v.Name)) {
			return fmt.Errorf("the secret %s needs a value", v.Name)
		}
	}
	for i, v := range s.Variables {
		if !v.Secret || v.Value == "" {
			continue
		}
		if err := r.vault.Put(ctx, secretName(s.Name, v.Name), v.Value); err != nil {
			return fmt.Errorf("keeping %s in the vault: %w", v.Name, err)
		}
		s.Variables[i].Value = ""
	}
	return nil
}

// forgetSecrets deletes a server's secrets, except those of keep.
func (r *Registry) forgetSecrets(server string, keep []Variable) error {
	names, err := r.vault.Names()
	for _, name := range names {
		variable, ours := strings.CutPrefix(name, secretName(server, ""))
		if ours && !slices.Contains(keep, Variable{Name: variable, Secret: true}) {
			err = errors.Join(err, r.vault.Delete(name))
		}
	}
	return err
}

// readSecrets returns a server's variables with all their values.
func (r *Registry) readSecrets(ctx context.Context, s Server) ([]Variable, error) {
	variables := slices.Clone(s.Variables)
	for i, v := range variables {
		if !v.Secret {
			continue
		}
		value, err := r.vault.Get(ctx, secretName(s.Name, v.Name))
		if errors.Is(err, vault.ErrNotFound) {
			return nil, fmt.Errorf("its secret %s is not in the vault; enter it again", v.Name)
		} else if err != nil {
			return nil, fmt.Errorf("reading its secret %s: %w", v.Name, err)
		}
		variables[i].Value = value
	}
	return variables, nil
}
