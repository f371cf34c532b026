// Package shellhistory keeps the commands that were typed in all panes, on all hosts.
//
// A pane hands each ended command to [History.Add], which stores it in the background.
// [History.List] reads them back, and a [Filter] picks among them.
package shellhistory

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"hearth/inference/mask"
	"hearth/sessions"
	"hearth/store"
	"hearth/store/config"
)

// Entry is one command. Its JSON is that of `hearth history --json`.
type Entry struct {
	Command string `json:"command"`
	// Exit is negative if the shell ended before reporting it.
	Exit    int     `json:"exit"`
	Seconds float64 `json:"seconds"`
	Dir     string  `json:"dir"`
	// Host is empty for this computer.
	Host string    `json:"host"`
	Time time.Time `json:"time"`
}

// record is an entry in the store. IDs sort by the time at which the command started.
type record struct {
	ID string `json:"id"`
	Entry
}

var records = store.Table[record]{Name: "typed", Version: 1}

const (
	// maxQueued bounds the commands that wait for a store that does not answer.
	maxQueued = 1000
	// trimEvery is how many commands are stored between two removals of the oldest.
	trimEvery = 100
	// secretsAge is how long the secrets of the vault and the home folder are cached.
	secretsAge = 10 * time.Second
)

// Secrets tells which texts hold a secret. The gateway implements it.
type Secrets interface {
	ReadSecrets(ctx context.Context)
	Masker() (*mask.Masker, error)
}

// History is safe for concurrent use.
type History struct {
	store   *store.Store
	secrets Secrets

	mu       sync.Mutex
	settings config.History
	queue    []sessions.Command
	closed   bool

	// writing is held while the queue is stored, and guards the fields below.
	writing     sync.Mutex
	untilTrim   int
	secretsRead time.Time
	lost        error // why a command was not stored; cleared once List has returned it
}

// New returns the history in a store. It keeps nothing until [History.Apply] turns it on.
func New(records *store.Store, secrets Secrets) *History {
	return &History{store: records, secrets: secrets}
}

// Apply applies changed settings.
func (h *History) Apply(settings config.History) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settings = settings
}

// Add stores a command, unless it starts with a space or holds a secret. It does not wait.
func (h *History) Add(command sessions.Command) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed || !h.settings.Enabled || len(h.queue) >= maxQueued || !isPlainCommand(command.Text) {
		return
	}
	h.queue = append(h.queue, command)
	if len(h.queue) == 1 {
		go h.flush()
	}
}

// isPlainCommand reports whether text starts without a space, and could be typed again as it is.
func isPlainCommand(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	return text != "" && !unicode.IsSpace(first) && utf8.ValidString(text) && !strings.ContainsFunc(text, isControl)
}

// Close stores what is queued, and ignores later commands.
func (h *History) Close() {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	h.flush()
}

func (h *History) flush() {
	h.writing.Lock()
	defer h.writing.Unlock()
	h.mu.Lock()
	queue, limit := h.queue, h.settings.MaxCommands
	h.queue = nil
	h.mu.Unlock()
	if len(queue) == 0 {
		return
	}
	if err := h.write(queue, limit); err != nil {
		h.lost = err
	}
}

func (h *History) write(commands []sessions.Command, limit int) error {
	if time.Since(h.secretsRead) > secretsAge {
		h.secrets.ReadSecrets(context.Background())
		h.secretsRead = time.Now()
	}
	var ops []store.Op
	for _, command := range commands {
		masker, err := h.secrets.Masker()
		if err != nil {
			return err
		}
		masker.Known = mask.NewKnown(command.Passwords...)
		if masker.Text(command.Text) == command.Text {
			r := newRecord(command)
			ops = append(ops, records.Put(r.ID, r))
		}
	}
	if len(ops) == 0 {
		return nil
	}
	if err := h.store.Batch(ops...); err != nil {
		return err
	}
	h.untilTrim -= len(ops)
	if h.untilTrim > 0 {
		return nil
	}
	h.untilTrim = min(trimEvery, limit)
	return h.trim(limit)
}

func newRecord(command sessions.Command) record {
	return record{
		ID: fmt.Sprintf("%020d-%s", command.Started.UnixNano(), rand.Text()[:4]),
		Entry: Entry{
			Command: strings.TrimRight(command.Text, "\n"),
			Exit:    command.Status,
			Seconds: float64(command.Took.Milliseconds()) / 1000,
			Dir:     command.Dir,
			Host:    command.Host,
			Time:    command.Started.Truncate(time.Millisecond),
		},
	}
}

// trim removes all but the newest limit commands.
func (h *History) trim(limit int) error {
	deletions, err := records.DeleteUnder(h.store, "")
	if err != nil || len(deletions) <= limit {
		return err
	}
	return h.store.Batch(deletions[:len(deletions)-limit]...)
}

// List returns the commands, oldest first, with those that were queued. If this
// History has failed to store one since the last call, it returns that error too.
func (h *History) List() ([]Entry, error) {
	h.flush()
	stored, err := records.All(h.store)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	stored = stored[max(len(stored)-h.settings.MaxCommands, 0):]
	h.mu.Unlock()
	entries := make([]Entry, len(stored))
	for i, r := range stored {
		entries[i] = r.Entry
	}

	h.writing.Lock()
	defer h.writing.Unlock()
	if h.lost != nil {
		err = fmt.Errorf("some commands are missing from the history: %w", h.lost)
		h.lost = nil
	}
	return entries, err
}

// Remove deletes the commands that match, and returns how many there were.
func (h *History) Remove(match func(Entry) bool) (int, error) {
	h.flush()
	stored, err := records.All(h.store)
	if err != nil {
		return 0, err
	}
	stored = slices.DeleteFunc(stored, func(r record) bool { return !match(r.Entry) })
	if len(stored) == 0 {
		return 0, nil
	}
	ops := make([]store.Op, len(stored))
	for i, r := range stored {
		ops[i] = records.Delete(r.ID)
	}
	return len(ops), h.store.Batch(ops...)
}
