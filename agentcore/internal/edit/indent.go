package edit

import (
	"slices"
	"strings"
)

// indentPair is how the model indented a line, and how the file does.
type indentPair struct{ model, file string }

// reindent gives the replacement text the indentation of content[start:end], which matched old except for spaces. It
// returns where the replacement starts; that is before start if it includes the indentation.
func reindent(content string, start, end int, old, with string) (int, string) {
	// The match starts at old's first word, so the blank lines before that are not replaced.
	with = strings.ReplaceAll(with, "\r\n", "\n")
	for strings.TrimSpace(firstLine(old)) == "" {
		old = old[len(firstLine(old)):]
		if strings.HasSuffix(firstLine(with), "\n") && strings.TrimSpace(firstLine(with)) == "" {
			with = with[len(firstLine(with)):]
		}
	}
	if trailing := old[len(strings.TrimRight(old, " \t")):]; trailing != "" {
		with = strings.TrimSuffix(with, trailing)
	}
	oldLines, newLines := strings.Split(old, "\n"), strings.Split(with, "\n")
	found := strings.Split(content[lineStart(content, start):end], "\n")
	// A model often starts old at the first word, and indents the later lines in full.
	firstIsBare := indentOf(old) == "" && slices.ContainsFunc(oldLines[1:], func(line string) bool { return indentOf(line) != "" })
	var pairs []indentPair
	for i, line := range oldLines[:min(len(oldLines), len(found))] {
		if strings.TrimSpace(line) != "" {
			pairs = append(pairs, indentPair{indentOf(line), indentOf(found[i])})
		}
	}
	wholeLines := onlyIndentBefore(content, start)
	if wholeLines {
		start = lineStart(content, start)
	}
	first := pairs[0]
	if !wholeLines || firstIsBare && len(pairs) > 1 {
		pairs = append(pairs[1:], first) // the first pair is then used only if no other fits
	}
	for i, line := range newLines {
		text := strings.TrimLeft(line, " \t")
		switch {
		case text == "":
		case i == 0 && !wholeLines:
			newLines[i] = strings.TrimPrefix(line, first.model)
		case i == 0 && indentOf(line) == first.model:
			newLines[i] = first.file + text
		default:
			newLines[i] = translate(indentOf(line), pairs) + text
		}
	}
	return start, strings.Join(newLines, "\n")
}

func firstLine(s string) string {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return s[:i+1]
	}
	return s
}

// translate maps one of the model's indentations to the file's. An indentation that is not in old is derived from the
// nearest one that is.
func translate(indent string, pairs []indentPair) string {
	closest := slices.MinFunc(pairs, func(a, b indentPair) int {
		return distance(len(a.model), len(indent)) - distance(len(b.model), len(indent))
	})
	extra := len(indent) - len(closest.model)
	if extra == 0 {
		return closest.file
	}
	unit := " "
	if slices.ContainsFunc(pairs, func(p indentPair) bool { return strings.Contains(p.file, "\t") }) {
		unit = "\t"
	}
	modelStep, fileStep := steps(pairs, unit, strings.Contains(indent, "\t"))
	change := (distance(extra, 0)*fileStep + modelStep - 1) / modelStep
	if extra > 0 {
		return closest.file + strings.Repeat(unit, change)
	}
	return closest.file[:max(0, len(closest.file)-change)]
}

// steps estimates how many characters the model and the file use for one and the same depth.
func steps(pairs []indentPair, fileUnit string, modelUsesTabs bool) (model, file int) {
	for _, a := range pairs {
		for _, b := range pairs {
			if len(a.model) > len(b.model) && len(a.file) > len(b.file) {
				return len(a.model) - len(b.model), len(a.file) - len(b.file)
			}
		}
	}
	const tabWidth = 4
	switch p := pairs[0]; {
	case modelUsesTabs == (fileUnit == "\t"):
		return 1, 1
	case p.model != "" && p.file != "":
		return len(p.model), len(p.file)
	case modelUsesTabs:
		return 1, tabWidth
	}
	return tabWidth, 1
}

func distance(a, b int) int { return max(a-b, b-a) }
