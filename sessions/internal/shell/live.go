package shell

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A live command is typed at the user's prompt, but runs in a shell of its own,
// as the agent's other commands do. The gate has judged it by POSIX rules, which
// the user's aliases, history expansion, zsh's globs and fish's syntax would undo.
// With -p, bash takes no functions and no start-up file from the environment.

// TypedForHooked is the line that runs script in a shell with our integration.
func TypedForHooked(script string) string { return " hearth_run " + typable(script) }

// TypedForPlain is the line for any other shell. It prints the markers that
// the integration would, also after Ctrl+C.
func (c *Channel) TypedForPlain(script string) string {
	const wrapper = `trap : INT;m(){ printf "$1\033]7770;%s;\007";};m;s=sh;command -v bash>/dev/null&&s="bash --norc -p";` +
		`PAGER=cat GIT_PAGER=cat SYSTEMD_PAGER= $s -c -- "$0";m "\033]133;D;$?\007"`
	return " sh -c " + quoteAnywhere(fmt.Sprintf(wrapper, c.token)) + " " + typable(script)
}

// typable makes script one word of printable text, since a tab or a line break would act as a key.
func typable(script string) string {
	if utf8.ValidString(script) && !strings.ContainsFunc(script, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return quoteAnywhere(script)
	}
	var escaped strings.Builder
	for _, b := range []byte(script) {
		switch {
		case b == '\n':
			escaped.WriteString(`\n`)
		case b < ' ' || b > '~' || b == '\\' || b == '\'':
			fmt.Fprintf(&escaped, `\0%03o`, b)
		default:
			escaped.WriteByte(b)
		}
	}
	return quoteAnywhere(`eval "$(printf %b '` + escaped.String() + `')"`)
}

// quoteAnywhere quotes text so that it means the same in POSIX shells, in fish, where a backslash escapes inside
// quotes, and in csh, where ! does.
func quoteAnywhere(text string) string {
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`, `!`, `'\!'`).Replace(text) + "'"
}

// Capture finds a live command's output in all that a pane shows: it lies
// between two of the channel's messages, which may be split across writes.
type Capture struct {
	marker   []byte
	limit    int
	held     []byte
	searched int // how much of held has no marker
	started  bool
}

// Capture returns a capture that keeps at least the last limit bytes.
func (c *Channel) Capture(limit int) *Capture {
	return &Capture{marker: []byte("\x1b]7770;" + c.token + ";"), limit: limit}
}

// Add takes the next output, and reports whether the command has ended.
func (c *Capture) Add(output []byte) (ended bool) {
	c.held = append(c.held, output...)
	for {
		i := bytes.Index(c.held[c.searched:], c.marker)
		if i < 0 {
			if len(c.held) > 2*c.limit {
				c.held = append(c.held[:0], c.held[len(c.held)-c.limit:]...)
			}
			c.searched = max(0, len(c.held)-len(c.marker))
			return false
		}
		c.searched += i
		if c.started {
			c.held = c.held[:c.searched]
			return true
		}
		message, after, whole := bytes.Cut(c.held[c.searched+len(c.marker):], []byte{'\a'})
		if !whole {
			return false
		}
		// The message for the history comes ahead of the one that starts the output.
		_, kind, _ := bytes.Cut(message, []byte{';'})
		c.held, c.searched, c.started = after, 0, !bytes.HasPrefix(kind, []byte(Typed+";"))
	}
}

// Output returns what the command has printed, with its control sequences.
func (c *Capture) Output() []byte {
	if !c.started {
		return nil
	}
	// bash draws the line once more after its message.
	if _, output, ok := bytes.Cut(c.held, []byte("\x1b]133;C\a")); ok {
		return output
	}
	return c.held
}

// Result splits the output of a command that has ended from its exit status,
// which the shell gives last.
func (c *Capture) Result() (output []byte, status int, ok bool) {
	const mark = "\x1b]133;D;"
	output = c.Output()
	i := bytes.LastIndex(output, []byte(mark))
	if i < 0 {
		return output, 0, false
	}
	number := output[i+len(mark):]
	status, err := strconv.Atoi(string(number[:len(number)-len(bytes.TrimLeft(number, "0123456789"))]))
	return output[:i], status, err == nil
}
