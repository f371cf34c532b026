// Package powershell is what the agent knows of PowerShell: which lines only read, how to look
// around, and what to tell the model.
package powershell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Reading describes what a read-only line reads.
type Reading struct {
	Cmdlets []string
	// Contents says that it shows what is in files, and not just their names.
	Contents bool
}

// token is a word, a text in quotes, or one of | ; and the comma.
type token struct {
	text   string
	quoted bool
}

// Check accepts only pipelines of known cmdlets with literal arguments. For any other line the error says what is not known.
func Check(line string) (r Reading, err error) {
	tokens, err := split(strings.TrimSpace(line))
	if err != nil {
		return r, err
	}
	for piped := false; ; {
		end := slices.IndexFunc(tokens, func(t token) bool { return t == token{text: "|"} || t == token{text: ";"} })
		if end < 0 {
			return r, r.add(tokens, piped)
		}
		if err := r.add(tokens[:end], piped); err != nil {
			return r, err
		}
		piped, tokens = tokens[end].text == "|", tokens[end+1:]
	}
}

// plain rejects every non-ASCII character that PowerShell reads as a quote, a dash or a space.
func plain(r rune, signs string) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(signs, r)
}

func split(line string) (tokens []token, err error) {
	const inWords = `_-./\:*?~+=`
	const inQuotes = inWords + ` !#%&(),;<>@[]^{|}`
	for line = strings.TrimLeft(line, " "); line != ""; line = strings.TrimLeft(line, " ") {
		first := line[:1]
		if strings.ContainsAny(first, "|;,") {
			tokens, line = append(tokens, token{text: first}), line[1:]
			continue
		}
		t, signs := token{quoted: first == `'` || first == `"`}, inWords
		if t.quoted {
			line, signs = line[1:], inQuotes+map[string]string{`'`: `$"`, `"`: `'`}[first]
		}
		rest := strings.TrimLeftFunc(line, func(r rune) bool { return plain(r, signs) })
		t.text, line = line[:len(line)-len(rest)], rest
		if t.quoted {
			var closed bool
			if line, closed = strings.CutPrefix(line, first); !closed {
				return nil, unknownSyntax(first + t.text + line)
			}
		}
		if line != "" && !strings.ContainsAny(line[:1], " |;,") {
			return nil, unknownSyntax(line)
		}
		tokens = append(tokens, t)
	}
	return tokens, nil
}

func unknownSyntax(rest string) error {
	return fmt.Errorf("the gate does not know the PowerShell syntax at %+.20q", rest)
}

func (r *Reading) add(words []token, piped bool) error {
	if len(words) == 0 || words[0].quoted {
		return errors.New("a part of the line is no PowerShell command")
	}
	c, known := find(words[0].text)
	switch {
	case !known:
		return fmt.Errorf("%+.40q is not a PowerShell command that is known only to read", words[0].text)
	case piped && !c.filters: // it would take its paths from the pipe
		return fmt.Errorf("the gate cannot tell what %s gets from the pipe", c.name)
	}
	pattern := false
	for _, w := range words[1:] {
		switch name, isParameter := strings.CutPrefix(w.text, "-"); {
		case isParameter && !w.quoted && !hasFold(c.parameters+" ErrorAction", name):
			return fmt.Errorf("the gate does not know %+.40q for %s", w.text, c.name)
		case c.paths && !pattern && !onDisk(w.text):
			return fmt.Errorf("%+.40q may not be a file on this computer", w.text)
		}
		pattern = !w.quoted && strings.EqualFold(w.text, "-Pattern")
	}
	r.Contents = r.Contents || c.contents
	if !slices.Contains(r.Cmdlets, c.name) {
		r.Cmdlets = append(r.Cmdlets, c.name)
	}
	return nil
}

// onDisk rules out network shares, which would receive the user's credentials, devices, and drives such as Env: and Cert:.
func onDisk(path string) bool {
	path = strings.ReplaceAll(strings.TrimSpace(path), `\`, "/")
	if len(path) > 2 && path[1:3] == ":/" {
		path = path[2:]
	}
	return !strings.Contains(path, ":") && !strings.HasPrefix(path, "//") && !strings.HasPrefix(path, "/?")
}

func hasFold(list, word string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(list)), func(known string) bool { return known == asciiLower(word) })
}

// asciiLower keeps a look-alike, such as the Kelvin sign, from passing for a letter.
func asciiLower(word string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}, word)
}
