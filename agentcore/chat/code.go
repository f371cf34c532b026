package chat

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"hearth/agentcore/render/richtext"
	"hearth/inference/mask"
)

// Code is a block of an answer. Terminal output can steer what a model writes,
// so it is typed into a pane only under the rules here.
type Code struct{ Language, Text string }

var shells = []string{"bash", "sh", "zsh", "fish", "shell", "powershell", "pwsh"}

func hidden(r rune) bool {
	return r != '\n' && unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// trimmed drops the blank lines around a text. A trailing one would submit the command, and a leading one would submit
// whatever is already at the prompt.
func trimmed(s string) string {
	lines, blank := strings.Split(s, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" }
	for len(lines) > 0 && blank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && blank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "\n")
}

// Typed is the block as Insert types it: trimmed, and without hidden
// characters. Of a terminal session it is the commands alone.
func (c Code) Typed() string {
	commands, _ := c.commands()
	return trimmed(strings.Map(func(r rune) rune {
		if hidden(r) && r != '\t' {
			return -1
		}
		return r
	}, commands))
}

// Altered reports whether Typed leaves out hidden characters.
func (c Code) Altered() bool {
	commands, _ := c.commands()
	return c.Typed() != trimmed(commands)
}

// Plain reports whether the block is one line with nothing hidden, which Insert need not ask about.
func (c Code) Plain() bool {
	line, _ := c.commands()
	return !strings.Contains(line, "\n") && !strings.ContainsFunc(line, hidden)
}

// HoldsMask reports whether the block has *** where a secret was.
func (c Code) HoldsMask() bool { return strings.Contains(c.Typed(), mask.Placeholder) }

// Command returns what Run would run. It reports false for a block that is not
// shell, or has hidden characters; and returns "" for one of several lines.
// Lines that hold only a comment do not count.
func (c Code) Command() (line string, ok bool) {
	language := strings.ToLower(c.Language)
	commands, isSession := c.commands()
	body := commands
	if first, rest, _ := strings.Cut(body, "\n"); strings.HasPrefix(first, "#!") {
		if words := strings.Fields(strings.Replace(first[2:], "/usr/bin/env ", "", 1)); language == "" && len(words) > 0 {
			language = path.Base(words[0])
		}
		body = trimmed(rest)
	}
	lines := slices.DeleteFunc(strings.Split(body, "\n"), isComment)
	if !isSession && !slices.Contains(shells, language) || strings.ContainsFunc(commands, hidden) || len(lines) == 0 {
		return "", false
	}
	if len(lines) > 1 {
		return "", true
	}
	return strings.TrimSpace(lines[0]), true
}

// CodeIn returns an answer's code blocks, leaving out any that is not closed.
func CodeIn(answer string) (all []Code) {
	rows := richtext.Parse(answer)
	for i, row := range rows {
		if row.Kind == richtext.CodeHead && row.Closed {
			all = append(all, Code{row.Language, richtext.Source(rows, i)})
		}
	}
	return all
}
