package policy

import "strings"

// Item is one key of the policy, and its effective value.
type Item struct {
	Key string `json:"key"`
	// Value is written as in the file, and includes the effects of other keys.
	Value string `json:"value"`
	// Restricts says that Value takes something away.
	Restricts bool   `json:"restricts"`
	Covers    string `json:"-"`
}

// Items describes every key but contact, for people to read.
func (p Policy) Items() (items []Item) {
	covers := map[Feature]string{
		AI: "Any request to a model", Agent: "Runs of the agent", Chat: "Chats, and hearth ask", Swarm: "Work on many hosts at once",
		Planning: "Planning runs", Memory: "Rules and reference files", NewProfiles: "Adding a profile, or pointing one elsewhere",
		Downloads: "Downloads of models and runtimes",
	}
	word := map[bool]string{true: "true", false: "false"}
	for _, f := range Switches() {
		items = append(items, Item{string(f), word[p.Allows(f)], !p.Allows(f), covers[f]})
	}
	var names []string
	for _, r := range p.Rules {
		names = append(names, r.Name)
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	return append(items,
		Item{keyExecution, string(p.Execution()), p.Execution() != Allow, "Changes that a model proposes"},
		Item{keyOffline, word[!p.Allows(Network)], !p.Allows(Network), "Offline mode that cannot be turned off"},
		Item{keyMask, strings.Join(names, ", "), len(p.Rules) > 0, "Further rules for masking"})
}
