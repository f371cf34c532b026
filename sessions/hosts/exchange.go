package hosts

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"unicode/utf8"

	"hearth/internal/bom"
	"hearth/store"
)

const (
	exportVersion = 1
	maxImport     = 16 << 20
)

type export struct {
	Version int     `json:"version"`
	Hosts   []Host  `json:"hosts"`
	Groups  []Group `json:"groups,omitempty"`
}

// Export returns the saved hosts and their groups as JSON. Secrets are not part of a Host.
func (s *Store) Export() (data []byte, count int, err error) {
	all, err := saved.All(s.records)
	if err != nil {
		return nil, 0, err
	}
	groups, err := s.Groups()
	if err != nil {
		return nil, 0, err
	}
	file := export{Version: exportVersion, Hosts: append([]Host{}, all...)}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		file.Groups = append(file.Groups, groups[key])
	}
	data, err = json.MarshalIndent(file, "", "  ")
	return append(data, '\n'), len(all), err
}

// Imported says what an import did.
type Imported struct {
	Added, Replaced, Unchanged int
	// Kept names the hosts and groups that differ from the file's, and stayed as they were.
	Kept []string
	// Asking counts the hosts and groups to which the file would have given full access.
	Asking int
	// Commands counts the hosts whose start-up command was left out.
	Commands int
}

func (i Imported) String() string {
	text := fmt.Sprintf("%d added, %d replaced, %d unchanged", i.Added, i.Replaced, i.Unchanged)
	if len(i.Kept) > 0 {
		text += fmt.Sprintf(", %d kept as they were (%s first)", len(i.Kept), i.Kept[0])
	}
	if i.Asking > 0 {
		text += fmt.Sprintf("; the full access of %d was left out, so set that yourself if you want it", i.Asking)
	}
	if i.Commands > 0 {
		text += fmt.Sprintf("; the start-up command of %d was left out, since it would run unasked", i.Commands)
	}
	return text
}

// Import saves all hosts of an export, or none. Without replace, a host or
// a group that is already saved stays as it is.
func (s *Store) Import(from io.Reader, replace bool) (Imported, error) {
	incoming, err := readExport(from)
	if err != nil {
		return Imported{}, fmt.Errorf("nothing was imported: %w", err)
	}
	all, err := saved.All(s.records)
	if err != nil {
		return Imported{}, err
	}
	present := map[string]Host{}
	for _, h := range all {
		present[h.Name] = h
	}
	var result Imported
	var ops []store.Op
	// A file from someone else must not turn the agent's questions off.
	withoutFullAccess := func(mode, present Mode) Mode {
		if mode != FullAccess || present == FullAccess {
			return mode
		}
		result.Asking++
		return present
	}
	for _, h := range incoming.Hosts {
		h.Mode = withoutFullAccess(h.Mode, present[h.Name].Mode)
		if own := present[h.Name].StartCommand; h.StartCommand != "" && h.StartCommand != own {
			h.StartCommand = own
			result.Commands++
		}
		switch old, exists := present[h.Name]; {
		case !exists:
			result.Added++
		case reflect.DeepEqual(old, h):
			result.Unchanged++
			continue
		case !replace:
			result.Kept = append(result.Kept, h.Name)
			continue
		default:
			result.Replaced++
		}
		ops = append(ops, put(h)...)
	}
	groups, err := s.Groups()
	if err != nil {
		return Imported{}, err
	}
	for _, g := range incoming.Groups {
		g.Mode = withoutFullAccess(g.Mode, groups[g.key()].Mode)
		if old, exists := groups[g.key()]; !exists || replace {
			ops = append(ops, g.write())
		} else if old.Color != g.Color || old.Mode != g.Mode {
			result.Kept = append(result.Kept, "the group "+g.Name)
		}
	}
	return result, s.records.Batch(ops...)
}

func readExport(from io.Reader) (*export, error) {
	data, err := bom.ReadAll(from, maxImport)
	if err != nil {
		return nil, err
	}
	if len(data) > maxImport {
		return nil, fmt.Errorf("the file is over %d MiB; split it", maxImport>>20)
	}
	if !utf8.Valid(data) { // JSON's decoder would garble the names
		return nil, errors.New("the file is not UTF-8 text; save it as that")
	}
	var file export
	var newest struct{ Version int }
	err = json.Unmarshal(data, &newest)
	if err == nil && newest.Version > exportVersion {
		return nil, errors.New("a newer Hearth wrote the file; update this one")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	} else {
		// A misspelt agent_disabled must not pass unnoticed.
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&file)
		if err == nil && file.Hosts == nil {
			err = errors.New(`it has no "hosts"`)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the file is not in the form that `hearth host export` writes (%w)", err)
	}
	seen := map[string]bool{}
	for i, h := range file.Hosts {
		h, err = h.Checked()
		if err == nil && seen[h.Name] {
			err = errors.New("the name is there twice")
		}
		if err != nil {
			return nil, fmt.Errorf("host %d (%q): %w", i+1, h.Name, err)
		}
		file.Hosts[i], seen[h.Name] = h, true
	}
	clear(seen)
	for i, g := range file.Groups {
		g, err = g.Checked()
		if err == nil && seen[g.key()] {
			err = errors.New("the name is there twice")
		}
		if err != nil {
			return nil, fmt.Errorf("group %d (%q): %w", i+1, g.Name, err)
		}
		file.Groups[i], seen[g.key()] = g, true
	}
	return &file, nil
}
