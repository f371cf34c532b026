package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// document is config.toml as lines, so that a message can name a key's line
// and a change can keep the user's comments and order. The TOML library
// offers neither.
type document struct {
	lines   []string       // each with its line end
	keys    map[string]int // lower-case section.name to its line
	lastRow map[string]int // section to the line of its last key or its header
}

func scanDocument(text string) document {
	doc := document{lines: slices.Collect(strings.Lines(text)), keys: map[string]int{}, lastRow: map[string]int{}}
	bare := strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "")
	section := ""
	for i, line := range doc.lines {
		line = strings.ToLower(bare.Replace(line))
		if header, ok := strings.CutPrefix(line, "["); ok {
			section, _, _ = strings.Cut(header, "]")
			doc.lastRow[section] = i
		} else if name, _, ok := strings.Cut(line, "="); ok && !strings.HasPrefix(line, "#") {
			doc.keys[strings.TrimPrefix(section+"."+name, ".")] = i
			doc.lastRow[section] = i
		}
	}
	return doc
}

// where is "line N: " for the key, or for the inline table that holds it.
func (d document) where(key string) string {
	section, _, _ := strings.Cut(key, ".")
	for _, name := range []string{key, section} {
		if i, ok := d.keys[name]; ok {
			return fmt.Sprintf("line %d: ", i+1)
		}
	}
	return ""
}

// with returns the text with key set to a TOML literal.
func (d document) with(key, literal string) string {
	lines, newline := slices.Clone(d.lines), "\n"
	if last := len(lines) - 1; last >= 0 {
		if strings.HasSuffix(lines[0], "\r\n") {
			newline = "\r\n"
		}
		if !strings.HasSuffix(lines[last], "\n") {
			lines[last] += newline
		}
	}
	section, name, _ := strings.Cut(key, ".")
	if i, ok := d.keys[key]; ok {
		left, right, _ := strings.Cut(strings.TrimRight(lines[i], "\r\n"), "=")
		lines[i] = left + "= " + literal + trailingComment(right) + newline
	} else if i, ok := d.lastRow[section]; ok {
		lines = slices.Insert(lines, i+1, name+" = "+literal+newline)
	} else {
		if len(lines) > 0 {
			lines = append(lines, newline)
		}
		lines = append(lines, "["+section+"]"+newline, name+" = "+literal+newline)
	}
	return strings.Join(lines, "")
}

// trailingComment finds the first # before which the value is complete.
func trailingComment(value string) string {
	for i, r := range value {
		if r == '#' && toml.Unmarshal([]byte("v = "+value[:i]), &struct{}{}) == nil {
			return value[len(strings.TrimRight(value[:i], " \t")):]
		}
	}
	return ""
}
