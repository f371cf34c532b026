package mask

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hearth/store/policy"
)

// Format says how a text of a batch is read.
type Format uint8

const (
	// Plain is any text.
	Plain Format = iota
	// Arguments is JSON that may be invalid, and whose field names may reveal that a value is a secret. The result may
	// be invalid too.
	Arguments
	// Schema is valid JSON that must stay so. Its field names do not indicate a secret.
	Schema
)

// Item is one text of a batch.
type Item struct {
	Text   string
	Format Format
}

// batchCache holds the masked forms of a conversation's texts. They are valid while the rules that made them are unchanged.
type batchCache struct {
	mu       sync.Mutex
	known    int // Known.Len
	shared   *Known
	patterns []string
	entries  map[Item]*batchEntry
	batches  int
}

type batchEntry struct {
	masked   string
	count    int
	values   map[string]struct{}
	lastUsed int
}

// keptBatches is for how many batches an unused entry is kept, so that an unrelated request does not empty the cache.
const keptBatches = 4

// Batch masks texts that are sent together: a secret that is recognised in one of them is masked in all.
//
// A conversation sends its texts again with every turn, so the results are kept with m.Known. They are recomputed
// whenever a secret or a pattern has been added.
func (m *Masker) Batch(items []Item) []string {
	cache := &m.known().cache
	cache.mu.Lock()
	defer cache.mu.Unlock()
	for _, item := range items {
		if cache.entries[item] == nil {
			m.learnItem(item)
		}
	}
	cache.validate(m)
	cache.batches++
	if m.values == nil {
		m.values = map[string]struct{}{}
	}
	masked := make([]string, len(items))
	for i, item := range items {
		entry := cache.entries[item]
		if entry == nil {
			entry = m.maskItem(item)
			cache.entries[item] = entry
		}
		entry.lastUsed = cache.batches
		masked[i] = entry.masked
		m.Count += entry.count
		maps.Copy(m.values, entry.values)
	}
	maps.DeleteFunc(cache.entries, func(_ Item, entry *batchEntry) bool { return cache.batches-entry.lastUsed >= keptBatches })
	return masked
}

func (m *Masker) learnItem(item Item) {
	if item.Format != Plain {
		RewriteJSONStrings(item.Text, func(value string) string {
			m.Learn(value)
			return value
		})
	}
	switch {
	case item.Format == Schema:
	case item.isObject():
		m.known().learn(item.Text, findByField(item.Text))
	default:
		m.Learn(item.Text)
	}
}

func (m *Masker) maskItem(item Item) *batchEntry {
	own := Masker{Known: m.Known, Shared: m.Shared, Pattern: m.Pattern}
	text := item.Text
	if item.Format != Plain {
		text = own.JSON(text)
	}
	switch {
	case item.Format == Schema:
	case item.isObject():
		text = own.replace(text, text, nil, own.withKnown(findByField(text), text), func(string) string { return Placeholder })
	default:
		text = own.Text(text)
	}
	return &batchEntry{masked: text, count: own.Count, values: own.values}
}

func (item Item) isObject() bool { return item.Format == Arguments && json.Valid([]byte(item.Text)) }

// findByField returns the secrets of valid JSON that its structure reveals, as in {"password": "…"}. Those inside a
// value are left to its decoded form: read with its escapes, a secret would seem to run on over the next lines.
func findByField(text string) []span {
	spans := find(text)
	if len(spans) == 0 {
		return nil
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var kept []span
	for done := 0; len(spans) > 0; {
		start, end := nextJSONString(text[done:])
		if start < 0 {
			break
		}
		start, done = done+start, done+end
		isName := strings.HasPrefix(text[done:], ":")
		for ; len(spans) > 0 && spans[0].start < done; spans = spans[1:] {
			if isName || spans[0].start <= start+1 {
				kept = append(kept, spans[0])
			}
		}
	}
	return append(kept, spans...)
}

// validate empties the cache unless m has the same rules and secrets as the masker that filled it.
func (c *batchCache) validate(m *Masker) {
	var patterns []string
	add := func(pattern *regexp.Regexp) {
		if pattern != nil {
			patterns = append(patterns, pattern.String())
		}
	}
	add(m.Pattern)
	for _, rule := range policy.InForce().Rules {
		add(rule.Pattern)
	}
	known, shared := m.Known.Len(), m.Shared.snapshot(c.shared)
	if c.entries == nil || known != c.known || shared != c.shared || !slices.Equal(patterns, c.patterns) {
		c.entries = map[Item]*batchEntry{}
	}
	c.known = known
	c.shared = shared
	c.patterns = patterns
}

// snapshot returns before if k holds the same secrets as that, or else a copy that is good only for this comparison.
func (k *Known) snapshot(before *Known) *Known {
	if k == nil {
		return nil
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	if before != nil && slices.Equal(k.passwords, before.passwords) && maps.Equal(k.index.values, before.index.values) {
		return before
	}
	return &Known{passwords: slices.Clone(k.passwords), index: index{values: maps.Clone(k.index.values)}}
}
