package shellhistory

import (
	"slices"
	"strings"
)

// Filter picks entries. The zero value picks all.
type Filter struct {
	// Words must all be in the command, in any order and letter case.
	Words []string
	// Host, if not nil, is where the command ran. An empty name is this computer.
	Host *string
	// Dir, if not empty, is the folder in which it ran.
	Dir    string
	Failed bool
}

// Matches reports whether the filter picks an entry.
func (f Filter) Matches(e Entry) bool {
	switch {
	case f.Host != nil && !strings.EqualFold(*f.Host, e.Host):
		return false
	case f.Dir != "" && f.Dir != e.Dir:
		return false
	case f.Failed && e.Exit <= 0:
		return false
	}
	command := strings.ToLower(e.Command)
	return !slices.ContainsFunc(f.Words, func(word string) bool { return !strings.Contains(command, strings.ToLower(word)) })
}

// Apply returns the entries that match, in their order. The result is never nil.
func (f Filter) Apply(entries []Entry) []Entry {
	picked := []Entry{}
	for _, e := range entries {
		if f.Matches(e) {
			picked = append(picked, e)
		}
	}
	return picked
}

// Latest returns the last run of each command, newest first.
func Latest(entries []Entry) []Entry {
	var latest []Entry
	seen := map[string]bool{}
	for _, e := range slices.Backward(entries) {
		if !seen[e.Command] {
			seen[e.Command] = true
			latest = append(latest, e)
		}
	}
	return latest
}
