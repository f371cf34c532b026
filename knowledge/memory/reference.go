package memory

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hearth/knowledge/internal/usertext"
	"hearth/store"
	"hearth/store/policy"
)

// MaxReference is the most bytes of a reference file.
const MaxReference = 16 << 10

var references = store.Table[Reference]{Name: "memory-file", Version: 1}

// declined has a table of its own, so that no release can mistake a refusal for an approval.
var declined = store.Table[Reference]{Name: "memory-file-declined", Version: 1}

// Reference is the approval of one content of a file. The content itself is not stored.
type Reference struct {
	// Host has the file. It is empty for this computer.
	Host   string `json:"host,omitempty"`
	Path   string `json:"path"`
	Digest string `json:"sha256"`
	// Everywhere sends a file of this computer with all requests, and not only with those from its folder.
	Everywhere bool `json:"everywhere,omitempty"`
}

// Name returns the file's path, with its host.
func (r Reference) Name() string {
	if r.Host == "" {
		return usertext.Line(r.Path)
	}
	return usertext.Line(r.Host + ":" + r.Path)
}

// Scope says which requests the file is sent with.
func (r Reference) Scope() string {
	if r.Everywhere {
		return "everywhere"
	}
	return "in its folder"
}

func (r Reference) key() string { return strings.ToLower(r.Host) + ":" + r.Path }

// Read returns the text of the file's data, and the reference that would approve just that.
func (r Reference) Read(data []byte) (_ Reference, text string, err error) {
	r.Digest = fmt.Sprintf("%x", sha256.Sum256(data))
	text, err = usertext.Decode(data)
	if err == nil && strings.TrimSpace(text) == "" {
		err = errors.New("it is empty")
	}
	return r, strings.TrimSpace(text), err
}

// References returns the approved files.
func (s *Store) References() ([]Reference, error) { return references.All(s.records) }

// ReferencesFor returns those for work in a folder of a host. dir is empty if it is not known.
func (s *Store) ReferencesFor(host, dir string, otherNames ...string) ([]Reference, error) {
	all, err := s.References()
	return slices.DeleteFunc(all, func(r Reference) bool {
		inside := dir != "" && strings.HasPrefix(filepath.ToSlash(dir)+"/", strings.TrimSuffix(path.Dir(filepath.ToSlash(r.Path)), "/")+"/")
		owner := cmp.Or(r.Host, ThisComputer)
		here := usertext.Means(owner, host) || usertext.MeansAny(owner, otherNames)
		return !r.Everywhere && (!inside || !here)
	}), err
}

// Approve stores a reference that Read returned, in place of any for the same file.
func (s *Store) Approve(r Reference) error {
	if err := policy.InForce().Check(policy.Memory); err != nil {
		return err
	}
	if r.Everywhere && r.Host != "" {
		return errors.New("only a file of this computer can go with all requests")
	}
	return s.records.Batch(references.Put(r.key(), r), declined.Delete(r.key()))
}

// Decline remembers that the user does not want that content of a file, in place of any approval of the file.
func (s *Store) Decline(r Reference) error {
	return s.records.Batch(declined.Put(r.key(), r), references.Delete(r.key()))
}

// Declined returns the files that the user has declined.
func (s *Store) Declined() ([]Reference, error) { return declined.All(s.records) }

// Decision is the user's yes or no to one content of a file.
type Decision struct {
	Reference
	Approved bool
}

// DecisionsOn returns those about a file under any of its host's names, approvals first. This computer has the name "".
func (s *Store) DecisionsOn(path string, hostNames []string) (decisions []Decision, _ error) {
	for _, table := range []store.Table[Reference]{references, declined} {
		all, err := table.All(s.records)
		if err != nil {
			return nil, err
		}
		for _, r := range all {
			if r.Path == path && usertext.MeansAny(cmp.Or(r.Host, ThisComputer), hostNames) {
				decisions = append(decisions, Decision{r, table == references})
			}
		}
	}
	return decisions, nil
}

// Revoke forgets that a file was approved or declined.
func (s *Store) Revoke(r Reference) error {
	_, notApproved := references.Get(s.records, r.key())
	_, notDeclined := declined.Get(s.records, r.key())
	if errors.Is(notApproved, store.ErrNotFound) && errors.Is(notDeclined, store.ErrNotFound) {
		return fmt.Errorf("%s is not approved; `hearth memory files` lists those that are", r.Name())
	}
	return s.records.Batch(references.Delete(r.key()), declined.Delete(r.key()))
}
