package protocol

import (
	"regexp"
	"slices"
	"strings"
)

// block is a Markdown code block. Its first line holds its kind and, for some kinds, a name.
type block struct {
	kind, name, body string
	// closed says that it ends, and followed that text comes after it.
	closed, followed bool
}

var shellKinds = []string{"", "bash", "sh", "shell", "zsh", "powershell", "pwsh"}

func (b block) isCommand() bool { return slices.Contains(shellKinds, b.kind) }

func (b block) isAction() bool {
	return b.isCommand() || b.kind == "edit" || b.kind == "write" || b.kind == "tool"
}

func (b block) String() string {
	fence := "```"
	for strings.Contains(b.body, fence) {
		fence += "`"
	}
	return strings.TrimSpace(fence+b.kind+" "+b.name) + "\n" + b.body + "\n" + fence
}

var openingFence = regexp.MustCompile("(?m)^([ \t]*)(```+)[ \t]*(\\w*)[ \t:]*([^`\r\n]*)\r?\n")

// cutBlock returns the first code block of a reply, and the text before it.
// A block inside it, as in a README that is to be written, is part of its body.
func cutBlock(reply string) (before string, b block, found bool) {
	at := openingFence.FindStringSubmatchIndex(reply)
	if at == nil {
		return reply, block{}, false
	}
	indent, fence := reply[at[2]:at[3]], reply[at[4]:at[5]]
	b = block{kind: strings.ToLower(reply[at[6]:at[7]]), name: strings.Trim(reply[at[8]:at[9]], " \t\"'")}
	var lines []string
	inner := false
	for line := range strings.Lines(reply[at[1]:]) {
		line = strings.TrimPrefix(strings.TrimRight(line, "\r\n"), indent)
		if b.closed {
			b.followed = b.followed || strings.TrimSpace(line) != ""
			continue
		}
		label, isFence := strings.CutPrefix(strings.TrimSpace(line), fence)
		if isFence && label == "" && !inner {
			b.closed = true
			continue
		}
		if isFence {
			inner = label != ""
		}
		lines = append(lines, line)
	}
	b.body = strings.Join(lines, "\n")
	return reply[:at[0]], b, true
}

// hunk is one replacement of an edit.
type hunk struct{ old, new string }

var diffHeader = regexp.MustCompile(`(?m)\A--- .*\n\+\+\+ .*\n|^@@.*\n?`)

// hunks reads the lines of a unified diff. Its line numbers are ignored, since a model gets them wrong.
func hunks(diff string) (all []hunk) {
	for _, part := range diffHeader.Split(diff, -1) {
		var before, after []string
		changes := false
		for line := range strings.SplitSeq(strings.TrimSuffix(part, "\n"), "\n") {
			if rest, ok := strings.CutPrefix(line, "-"); ok {
				before, changes = append(before, rest), true
			} else if rest, ok := strings.CutPrefix(line, "+"); ok {
				after, changes = append(after, rest), true
			} else {
				line = strings.TrimPrefix(line, " ")
				before, after = append(before, line), append(after, line)
			}
		}
		if changes {
			all = append(all, hunk{strings.Join(before, "\n"), strings.Join(after, "\n")})
		}
	}
	return all
}
