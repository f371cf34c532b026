package policy

import (
	"cmp"
	"regexp"
	"slices"
)

// Feature is something that a policy can take away.
type Feature string

// The features with a switch of their name in the file.
const (
	AI          Feature = "ai"           // every request to a model
	Agent       Feature = "agent"        // every run: also plans, a swarm's agents and agent jobs
	Chat        Feature = "chat"         // chats, and what their code blocks send to a pane
	Swarm       Feature = "swarm"        // many hosts at once, also for a script without AI
	Planning    Feature = "planning"     // planning runs
	Memory      Feature = "memory"       // rules and reference files
	NewProfiles Feature = "new_profiles" // adding a profile, or pointing one elsewhere
	Downloads   Feature = "downloads"    // models and runtimes
)

// The features that follow from the keys execution and offline.
const (
	Changes Feature = "changes" // running what a model wrote and is not known to only read
	Unasked Feature = "unasked" // the same without an approval of each step
	Network Feature = "network" // all that offline mode stops
)

// Switches lists the features that have a switch, in the order that they are shown.
func Switches() []Feature {
	return []Feature{AI, Agent, Chat, Swarm, Planning, Memory, NewProfiles, Downloads}
}

// needs lists the features that f depends on.
func (f Feature) needs() []Feature {
	switch f {
	case Agent, Chat, Memory:
		return []Feature{AI}
	case Planning:
		return []Feature{AI, Agent}
	case Unasked:
		return []Feature{Changes}
	case Downloads:
		return []Feature{AI, Network}
	}
	return nil
}

func (f Feature) refusal() string {
	switch f {
	case Agent:
		return "turns the agent off"
	case Chat:
		return "turns chats off"
	case Swarm:
		return "turns swarms off"
	case Planning:
		return "turns planning off"
	case Memory:
		return "turns the memory off"
	case NewProfiles:
		return "allows no new profiles"
	case Downloads:
		return "allows no downloads of models or runtimes"
	case Changes:
		return "allows AI only to read"
	case Unasked:
		return "requires an approval for each change"
	case Network:
		return "keeps Hearth offline"
	}
	return "turns AI off"
}

// Execution says what happens to a change that a model proposes.
type Execution string

// The levels, from the loosest.
const (
	Allow    Execution = "allow"
	Confirm  Execution = "confirm"
	ReadOnly Execution = "read-only"
)

// Rule is a pattern whose matches are masked like any secret.
type Rule struct {
	Name    string
	Pattern *regexp.Regexp
}

// Policy holds the rules of one or more policy files. The zero Policy allows everything. It
// never changes, and so is safe for concurrent use.
type Policy struct {
	// Files are those that were read, or could not be.
	Files []string
	// Contact says whom to ask about it.
	Contact string
	Rules   []Rule
	// Err says which file is invalid or unreadable, and where. Every feature is then denied.
	Err error

	denied []Feature
}

// DeniedError is the policy's refusal, as a sentence for the user.
type DeniedError struct {
	// Feature is the one that the file denies, which may be one that the wanted feature needs.
	Feature Feature
	Contact string
	// Broken is the policy's Err.
	Broken error
}

func (e *DeniedError) Error() string {
	who := cmp.Or(e.Contact, "your administrator")
	if e.Broken != nil {
		return "AI is locked, as your organisation's policy cannot be used; ask " + who + " to fix " + e.Broken.Error()
	}
	return "your organisation's policy " + e.Feature.refusal() + "; ask " + who
}

// Check returns a *DeniedError for the first of features that is denied.
func (p Policy) Check(features ...Feature) error {
	for _, wanted := range features {
		for _, f := range append(wanted.needs(), wanted) {
			if p.Err != nil || slices.Contains(p.denied, f) {
				return &DeniedError{f, p.Contact, p.Err}
			}
		}
	}
	return nil
}

// Allows reports whether Check passes.
func (p Policy) Allows(features ...Feature) bool { return p.Check(features...) == nil }

// Execution returns the level in force.
func (p Policy) Execution() Execution {
	switch {
	case !p.Allows(Changes):
		return ReadOnly
	case !p.Allows(Unasked):
		return Confirm
	}
	return Allow
}

// And returns the policy that denies and masks whatever p or other does.
func (p Policy) And(other Policy) Policy {
	return Policy{
		Files: slices.Concat(p.Files, other.Files), Contact: cmp.Or(p.Contact, other.Contact), Rules: slices.Concat(p.Rules, other.Rules),
		Err: cmp.Or(p.Err, other.Err), denied: slices.Concat(p.denied, other.denied),
	}
}
