// Package launcher holds the ways to start the agent besides a typed line: the
// spotlight field, the run dialog, and the prompt history. Everything here
// belongs to the goroutine that draws, unless its comment says otherwise.
package launcher

import (
	"slices"
	"strings"
	"time"

	"gioui.org/unit"

	"hearth/inference/mask"
	"hearth/store"
)

var memory = store.Table[Memory]{Name: "prompts", Version: 1}

// maxGoal keeps a pasted file out of the history.
const maxGoal = 4 << 10

// Memory is the stored prompt history, newest first, and the size of its picker.
type Memory struct {
	Prompts []Prompt `json:"prompts"`
	Width   unit.Dp  `json:"width,omitempty"`
	Height  unit.Dp  `json:"height,omitempty"`
}

// Prompt is a goal, and when it was last run.
type Prompt struct {
	Goal string    `json:"goal"`
	Used time.Time `json:"used"`
}

// History is safe for concurrent use. Its methods may wait for the disk.
type History struct{ Records *store.Store }

// Load returns the history, cut to the given number of newest prompts.
func (h History) Load(most int) (Memory, error) {
	m, err := memory.GetOrZero(h.Records, "agent")
	m.Prompts = m.Prompts[:min(most, len(m.Prompts))]
	return m, err
}

// Add puts a goal first. One that holds a secret is not kept.
func (h History) Add(goal string, most int) error {
	goal = strings.Join(strings.Fields(goal), " ")
	if _, secrets := mask.Text(goal); secrets > 0 || goal == "" || len(goal) > maxGoal {
		return nil
	}
	return h.change(func(m *Memory) {
		m.remove(goal)
		m.Prompts = slices.Insert(m.Prompts, 0, Prompt{goal, time.Now().UTC()})[:min(most, len(m.Prompts)+1)]
	})
}

func (h History) change(do func(*Memory)) error { return memory.Update(h.Records, "agent", do) }

func (m *Memory) remove(goal string) {
	m.Prompts = slices.DeleteFunc(m.Prompts, func(p Prompt) bool { return p.Goal == goal })
}

// matching returns the prompts that hold every word of query.
func (m *Memory) matching(query string) []Prompt {
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(slices.Clone(m.Prompts), func(p Prompt) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(strings.ToLower(p.Goal), word) })
	})
}
