package conversation

import (
	"cmp"
	"slices"
	"strings"

	"hearth/internal/text"
)

// The Keep keys of the parts that replace compacted messages.
const keepSaid, keepSummary = "said earlier", "summary"

// digest summarises the messages that were compacted.
type digest struct {
	summary string   // the model's
	said    []string // the user's words
	done    []string // one line for each result and answer
	room    int      // in bytes, for said and done together
}

func digestRoom(room int) int { return min(room/8, 8<<10) }

func (d digest) clone() digest {
	d.said, d.done = slices.Clone(d.said), slices.Clone(d.done)
	return d
}

// Older returns how many of the first messages a summary should replace so that
// the rest takes a third of room. It is zero if a summary would gain little.
func (c *Conversation) Older(room int) int {
	const fewest = 4
	first := (len(c.messages) - 1) &^ 1
	for size := sizeOf(c.messages[first:]); first >= 2; first -= 2 {
		size += sizeOf(c.messages[first-2 : first])
		if size > room/3 {
			break
		}
	}
	gain := 0
	for _, m := range c.messages[:first] {
		gain += m.size() - keptSize(m)
	}
	if first < fewest || gain < room/4 {
		return 0
	}
	return first
}

// Compact replaces the first n messages, as Older counts them for room, with a summary. The parts
// that have a Keep stay, and so does a short list of what the user said and of what was done.
func (c *Conversation) Compact(n int, summary string, room int) {
	c.earlier.room = digestRoom(room)
	c.record(Entry{Summary: &Summary{Text: text.EscapePrompt(summary), Kept: len(c.messages) - n}})
}

func (c *Conversation) compact(n int, summary string) {
	n &^= 1 // the rest starts with a turn of the user's
	if n <= 0 || n >= len(c.messages) {
		return
	}
	latest := map[string]*Part{}
	for _, m := range c.messages {
		for i, p := range m.Parts {
			latest[p.Keep] = &m.Parts[i]
		}
	}
	var kept []Part
	for _, m := range c.messages[:n] {
		for i, p := range m.Parts {
			switch {
			case p.Keep == keepSaid || p.Keep == keepSummary:
			case p.Keep != "" && latest[p.Keep] == &m.Parts[i]:
				kept = append(kept, p)
			default:
				c.earlier.note(p)
			}
		}
		if m.Reply != nil && len(m.Reply.Calls) == 0 && m.Reply.Text != "" {
			c.earlier.done = append(c.earlier.done, "You answered: "+firstBytes(m.Reply.Text, 300))
		}
	}
	if c.NoDigest {
		c.earlier = digest{}
	}
	c.earlier.summary = cmp.Or(summary, c.earlier.summary)
	first := Message{Parts: slices.Concat(kept, c.earlier.parts(), c.messages[n].Parts)}
	c.messages = slices.Concat([]Message{first}, c.messages[n+1:])
}

func (d *digest) note(p Part) {
	switch {
	case p.FromUser:
		d.said = append(d.said, firstBytes(p.Note, 500))
	case p.Call != "":
		d.done = append(d.done, firstBytes(p.Note, 160))
	}
}

func (d *digest) parts() (parts []Part) {
	room := cmp.Or(d.room, 2000)
	d.said = newest(d.said, room/2)
	d.done = newest(d.done, room/2)
	if len(d.said) > 0 {
		parts = append(parts, Part{Note: "Earlier, the user said:\n- " + strings.Join(d.said, "\n- "), Keep: keepSaid})
	}
	// The summary is based on tool output, so it is equally untrusted.
	if work := strings.TrimSpace(d.summary + "\n\n" + strings.Join(d.done, "\n")); work != "" {
		parts = append(parts, Part{Note: "A summary of the earlier work, which is no longer shown:", Data: work, Keep: keepSummary})
	}
	return parts
}

// newest returns the last lines that together take at most room bytes.
func newest(lines []string, room int) []string {
	for i, line := range slices.Backward(lines) {
		room -= len(line) + 3
		if room < 0 {
			return lines[i+1:]
		}
	}
	return lines
}

// firstBytes returns the start of s on one line. It ends at a word, so that it never holds half a secret.
func firstBytes(s string, most int) string {
	if len(s) > most {
		s = s[:max(0, strings.LastIndexAny(s[:most], " \n\t"))] + " …"
	}
	return text.Line(s)
}
