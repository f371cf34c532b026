// Package ledger records what left this computer: when, where to, why and how
// much, and for a while the text as it was sent.
package ledger

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hearth/store"
	"hearth/store/config"
)

var (
	// An entry's id starts with its UTC time, so a day is one scan.
	entries = store.Table[Entry]{Name: "ledger", Version: 1}
	// days lists the days that have entries.
	days = store.Table[string]{Name: "ledger-day", Version: 1}
)

const (
	dayFormat = "20060102"
	idFormat  = dayFormat + "-150405.000000"
)

// Entry is one request that left this computer.
type Entry struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// To is a host, or the name of a command-line tool.
	To  string `json:"to"`
	Why string `json:"why"`
	// Profile and Model are empty for a request that held no prompt.
	Profile string `json:"profile,omitempty"`
	Model   string `json:"model,omitempty"`
	// Bytes is the size of the text that was sent, and Masked the number of
	// secrets that were kept out of it.
	Bytes  int `json:"bytes"`
	Masked int `json:"masked"`
	// Failed says that no whole answer came back. The text may have left all the same.
	Failed bool `json:"failed,omitempty"`
	// Run and Chat are the IDs of what the request was made for, if anything.
	Run  string `json:"run,omitempty"`
	Chat string `json:"chat,omitempty"`
}

// Ledger is safe for concurrent use, also by several processes.
type Ledger struct {
	records *store.Store
	dir     string
	keep    config.Privacy
}

// New returns the ledger of a store, without opening it.
func New(records *store.Store, keep config.Privacy) Ledger {
	return Ledger{records, filepath.Join(records.Dir(), "sent"), keep}
}

// Add records e, with the text that is about to be sent, and returns it as stored.
func (l Ledger) Add(e Entry, text string) (Entry, error) {
	e.Time = cmp.Or(e.Time, time.Now()).UTC()
	e.ID = e.Time.Format(idFormat) + "-" + strings.ToLower(rand.Text()[:4])
	day := e.Time.Format(dayFormat)
	if err := l.records.Batch(entries.Put(e.ID, e), days.Put(day, day)); err != nil {
		return e, err
	}
	return e, l.keepText(e.ID, text)
}

// Fail marks an entry that Add returned.
func (l Ledger) Fail(e Entry) error {
	e.Failed = true
	return l.records.Batch(entries.Put(e.ID, e))
}

// Since returns the entries from a time on, the newest first, and no more than
// most unless that is zero.
func (l Ledger) Since(from time.Time, most int) ([]Entry, error) {
	if oldest := l.oldest(); from.Before(oldest) {
		from = oldest
	}
	all, err := days.All(l.records)
	if err != nil {
		return nil, err
	}
	var found []Entry
	for _, day := range slices.Backward(all) {
		if day < from.UTC().Format(dayFormat) {
			break
		}
		ofDay, err := entries.Under(l.records, day)
		if err != nil {
			return nil, err
		}
		for _, e := range slices.Backward(ofDay) {
			if e.Time.Before(from) || most > 0 && len(found) == most {
				return found, nil
			}
			found = append(found, e)
		}
	}
	return found, nil
}

// Find returns the entry with an id.
func (l Ledger) Find(id string) (Entry, error) {
	e, err := entries.Get(l.records, id)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("the ledger has no entry %q; `hearth ledger` lists them", id)
	}
	return e, err
}

// Prune deletes the entries and texts that have expired.
func (l Ledger) Prune() error {
	return errors.Join(l.pruneTexts(l.textAge()), l.deleteDaysBefore(l.oldest()))
}

// Clear deletes every entry and text.
func (l Ledger) Clear() error {
	return errors.Join(l.pruneTexts(0), l.deleteDaysBefore(time.Now().AddDate(1000, 0, 0)))
}

func (l Ledger) oldest() time.Time {
	if l.keep.LedgerDays == 0 {
		return time.Time{}
	}
	return time.Now().AddDate(0, 0, -l.keep.LedgerDays)
}

func (l Ledger) deleteDaysBefore(t time.Time) error {
	all, err := days.All(l.records)
	if err != nil {
		return err
	}
	for _, day := range all {
		if day >= t.UTC().Format(dayFormat) {
			break
		}
		ops, err := entries.DeleteUnder(l.records, day)
		if err != nil {
			return err
		}
		if err := l.records.Batch(append(ops, days.Delete(day))...); err != nil {
			return err
		}
	}
	return nil
}

// The reasons of entries for the web.
const (
	WebSearch = "web search"
	WebPage   = "web page"
)

// The reasons of entries for MCP servers.
const (
	ToolServer = "MCP server"
	ToolCall   = "MCP tool"
)

// Totals sums entries.
type Totals struct {
	// Prompts went to a model. Others are downloads, searches and lists.
	Prompts, Others int
	// Lookups counts the web searches and pages among Others.
	Lookups int
	// ToolCalls counts the MCP calls among Others.
	ToolCalls     int
	Bytes, Masked int
}

// Today sums what has left since local midnight.
func (l Ledger) Today() (Totals, error) {
	y, m, d := time.Now().Date()
	today, err := l.Since(time.Date(y, m, d, 0, 0, 0, 0, time.Local), 0)
	var t Totals
	for _, e := range today {
		if e.Profile == "" {
			t.Others++
			switch e.Why {
			case WebSearch, WebPage:
				t.Lookups++
			case ToolCall:
				t.ToolCalls++
			}
			continue
		}
		t.Prompts++
		t.Bytes += e.Bytes
		t.Masked += e.Masked
	}
	return t, err
}
