package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"hearth/sessions/ssh"
	"hearth/sessions/sshconfig"
	"hearth/sessions/tunnel"
	"hearth/store"
	"hearth/store/vault"
)

var saved = store.Table[Host]{Name: "host", Version: 1}

// Store holds the hosts and the connections to them. It is safe for concurrent use, and its methods may wait for the
// disk. It reads the store and the ssh config again each time, since other programs change both.
type Store struct {
	// ConfigFile replaces the usual ssh config, as ssh -F does. Set it before any use.
	ConfigFile string
	// Followers update other records when a host is renamed. Set them before any use.
	Followers []Follower
	// Tunnels are the forwards of the hosts that Connect has reached.
	Tunnels tunnel.Registry

	records *store.Store
	vault   *vault.Vault
	pool    ssh.Pool
	dns     addressCache
}

// NewStore returns the hosts of a store, whose passwords are in secrets.
func NewStore(records *store.Store, secrets *vault.Vault) *Store {
	return &Store{records: records, vault: secrets, dns: addressCache{lookUp: net.DefaultResolver.LookupNetIP}}
}

// Entry is a host in a list. An entry from the ssh config has only a name and an address.
type Entry struct {
	Host
	Saved bool `json:"saved"`
	// Target is user@address:port, as far as that is known without connecting.
	Target string `json:"target"`
}

// Matches reports whether every word of a query, in lower case, is in the entry.
func (e Entry) Matches(words []string) bool {
	text := strings.ToLower(e.Name + " " + e.Group + " " + e.Target)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// Listing is every host: the saved ones by group and name, then those of the
// ssh config in its order.
type Listing struct {
	Entries []Entry
	Groups  Groups
	// Problems are errors that did not stop the rest from being listed.
	Problems []string
	// Files are the files of the ssh config.
	Files []string
}

// List fails only if ConfigFile cannot be read.
func (s *Store) List() (Listing, error) {
	config, err := sshconfig.Load(s.ConfigFile)
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{Files: config.Files()}
	for _, warning := range config.Warnings() {
		listing.Problems = append(listing.Problems, warning.String())
	}
	all, unreadable, err := saved.Scan(s.records, "")
	if err != nil {
		listing.Problems = append(listing.Problems, "saved hosts are missing: "+err.Error())
	}
	for _, record := range unreadable {
		listing.Problems = append(listing.Problems, record.Error())
	}
	listing.Groups, _ = s.Groups() // a store error is already in Problems
	slices.SortStableFunc(all, func(a, b Host) int {
		return cmp.Or(strings.Compare(strings.ToLower(a.Group), strings.ToLower(b.Group)),
			strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	aliases := config.Hosts()
	known := make(map[string]sshconfig.Host, len(aliases))
	for _, alias := range aliases {
		known[alias.Alias] = alias
	}
	taken := map[string]bool{}
	for _, h := range all {
		taken[h.Name] = true
		under := known[h.Address]
		target := describe(cmp.Or(h.User, under.User), cmp.Or(under.HostName, h.Address), cmp.Or(h.Port, under.Port))
		listing.Entries = append(listing.Entries, Entry{h, true, target})
	}
	for _, h := range aliases {
		if !taken[h.Alias] {
			entry := Entry{Host{Name: h.Alias, Address: h.Alias}, false, describe(h.User, h.HostName, h.Port)}
			listing.Entries = append(listing.Entries, entry)
		}
	}
	return listing, nil
}

// ErrNotSaved says that no saved host has the given name.
var ErrNotSaved = errors.New("no saved host has that name")

// Find returns a saved host.
func (s *Store) Find(name string) (Host, error) {
	h, err := saved.Get(s.records, name)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%s: %w; `hearth host list` shows them", name, ErrNotSaved)
	}
	return h, err
}

// FindOrDraft returns a saved host and its name. For anything else that Resolve takes, it returns a host that reaches
// the same machine under that name, and an empty savedAs.
func (s *Store) FindOrDraft(name string) (h Host, savedAs string, err error) {
	h, err = s.Find(name)
	if !errors.Is(err, ErrNotSaved) {
		return h, name, err
	}
	h, err = s.LookUp(name)
	if errors.Is(err, ErrNotSaved) {
		h, err = Host{Address: name}, nil
	}
	h.Name = name
	return h, "", err
}

// Save stores a host in place of the one named former, or as a new host if there is none of that name. An invalid or
// duplicate value gives a *FieldError.
func (s *Store) Save(h Host, former string) (Host, error) {
	h, err := h.Checked()
	if err != nil {
		return h, err
	}
	if h.Name == former {
		return h, s.records.Batch(put(h)...)
	}
	taken := &FieldError{"name", fmt.Errorf("a host is already named %s; choose another name", h.Name)}
	if _, err := s.Find(h.Name); !errors.Is(err, ErrNotSaved) {
		return h, cmp.Or(err, error(taken)) // Insert would accept an identical record
	}
	ops := []store.Op{saved.Insert(h.Name, h), spares.Put(h.Name, h)}
	if former != "" {
		followers, err := s.rename(former, h.Name)
		if err != nil {
			return h, err
		}
		ops = slices.Concat(ops, remove(former), followers)
	}
	err = s.records.Batch(ops...)
	if errors.Is(err, store.ErrExists) {
		err = taken
	}
	return h, err
}

// Duplicate saves a copy of a host under a name, or under an unused one if name is empty.
func (s *Store) Duplicate(h Host, name string) (Host, error) {
	for n := 2; name == ""; n++ {
		if _, err := s.Find(fmt.Sprintf("%s-%d", h.Name, n)); err != nil {
			name = fmt.Sprintf("%s-%d", h.Name, n)
		}
	}
	h.Name = name
	return s.Save(h, "")
}

// Remove deletes a saved host, even a damaged one.
func (s *Store) Remove(name string) error {
	if _, err := s.Find(name); err != nil && !store.IsDamaged(err) {
		return err
	}
	return s.records.Batch(remove(name)...)
}

func put(h Host) []store.Op { return []store.Op{saved.Put(h.Name, h), spares.Put(h.Name, h)} }

func remove(name string) []store.Op { return []store.Op{saved.Delete(name), spares.Delete(name)} }
