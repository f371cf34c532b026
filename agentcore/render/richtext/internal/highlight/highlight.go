// Package highlight colours code a line at a time, so that a block costs the same whether it streams or not. It is used
// instead of chroma, whose lexers would add 11 ms and 2.7 MB to every start.
package highlight

import (
	"slices"
	"strings"
)

// Class is the kind of a token, which decides its colour.
type Class uint8

// The classes.
const (
	Plain Class = iota
	Keyword
	Literal
	Name
	Comment
	Warning
)

// State is the lexer state that a line passes to the next. The zero value starts a block.
type State struct {
	region   uint8 // 1 + its index in the language's regions
	argument bool  // of a shell: the command has been named
}

// A region is a string or a comment.
type region struct {
	open, close string // no close: to the end of the line
	class       Class
	escapes     bool
	multiline   bool
}

type language struct {
	regions  []region
	keywords []string
	anyCase  bool
	shell    bool // the first word of a command stands out, and so do flags and variables
	keys     bool // a word or a string before : or = is a name
	leading  bool // the first word of a line is a keyword
	tags     bool
}

// Line passes all of text to emit, in order. A glued text continues the previous one's line.
func Line(name, text string, state State, glued bool, emit func(string, Class)) State {
	lang := languages()[name]
	switch {
	case name == "diff" || name == "patch":
		emit(text, diffClass(text))
		return state
	case lang == nil:
		emit(text, Plain)
		return state
	}
	if !glued && state.region > 0 && !lang.regions[state.region-1].multiline {
		state.region = 0
	}
	s := scanner{language: lang, text: text, State: state, first: !glued}
	for s.at < len(text) {
		from := s.at
		class := s.next()
		emit(text[from:s.at], class)
	}
	s.argument = s.argument && (s.region > 0 && lang.regions[s.region-1].multiline || strings.HasSuffix(text, `\`))
	return s.State
}

func diffClass(line string) Class {
	switch {
	case strings.HasPrefix(line, "+"):
		return Literal
	case strings.HasPrefix(line, "-"):
		return Warning
	case strings.HasPrefix(line, "@@"):
		return Name
	}
	return Plain
}

type scanner struct {
	*language
	State
	text  string
	at    int
	first bool // no word has been seen on this line
}

func isWord(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

func (s *scanner) next() Class {
	if s.region > 0 {
		return s.finishRegion()
	}
	rest, before := s.text[s.at:], byte(' ')
	if s.at > 0 {
		before = s.text[s.at-1]
	}
	for i, r := range s.regions {
		// In ${#a}, a URL's #part and it's, the mark opens nothing.
		inWord := r.open == "#" && before != ' ' && before != '\t' ||
			r.open == "'" && !s.shell && isWord(before) && (s.keys || s.tags || s.leading)
		if strings.HasPrefix(rest, r.open) && !inWord {
			s.at, s.region = s.at+len(r.open), uint8(i+1)
			return s.finishRegion()
		}
	}
	c := rest[0]
	switch {
	case s.shell:
		return s.shellToken(c, before)
	case isWord(c):
		return s.word(before)
	case c == '$' || c == '@' || c == '\\':
		s.at++
		s.skip("")
		return Name
	}
	s.at++
	return Plain
}

// skip skips a word, which may also hold the characters in also.
func (s *scanner) skip(also string) string {
	from := s.at
	for s.at < len(s.text) && (isWord(s.text[s.at]) || strings.IndexByte(also, s.text[s.at]) >= 0) {
		s.at++
	}
	return s.text[from:s.at]
}

func (s *scanner) isKey() bool {
	rest := strings.TrimLeft(s.text[s.at:], " ")
	return s.keys && (strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "://"))
}

func (s *scanner) isKeyword(word string) bool {
	if s.anyCase {
		word = strings.ToLower(word)
	}
	_, found := slices.BinarySearch(s.keywords, word)
	return found
}

func (s *scanner) finishRegion() Class {
	r := s.regions[s.region-1]
	for s.at < len(s.text) {
		if r.close != "" && strings.HasPrefix(s.text[s.at:], r.close) {
			s.at, s.region = s.at+len(r.close), 0
			if s.isKey() {
				return Name
			}
			break
		}
		if r.escapes && s.text[s.at] == '\\' && s.at+1 < len(s.text) {
			s.at++
		}
		s.at++
	}
	return r.class
}

func (s *scanner) word(before byte) Class {
	also, first := "", s.first
	if s.keys || s.leading {
		also = "-."
	}
	word := s.skip(also)
	s.first = false
	switch {
	case s.tags && (before == '<' || strings.HasSuffix(s.text[:s.at-len(word)], "</")), s.leading && first:
		return Keyword
	case s.isKey() && (first || s.tags):
		return Name
	case s.isKeyword(word):
		return Keyword
	case word[0] >= '0' && word[0] <= '9':
		return Literal
	case strings.HasPrefix(s.text[s.at:], "("):
		return Name
	}
	return Plain
}

func (s *scanner) shellToken(c, before byte) Class {
	const inPath = "-./:+@%~*,"
	switch {
	case c == '$' && s.at+1 < len(s.text) && !strings.ContainsRune(" ('\"", rune(s.text[s.at+1])):
		s.at++
		if s.text[s.at] == '{' {
			s.skip("{#:-%/!")
			s.skip("}")
		} else {
			s.skip("?@#!")
		}
		return Name
	case c == '\\':
		s.at++
		if s.at < len(s.text) && s.text[s.at] < 0x80 {
			s.at++
		}
		return Plain
	case !isWord(c) && strings.IndexByte(inPath, c) < 0:
		s.argument = s.argument && !strings.ContainsRune("|;&({`", rune(c)) || before == '>'
		s.at++
		return Plain
	}
	word := s.skip(inPath)
	switch {
	case c == '-':
		return Name
	case before == '=' || s.argument && strings.Trim(word, "0123456789.") == "" && c != '.':
		return Literal
	case s.argument:
		return Plain
	case strings.HasPrefix(s.text[s.at:], "="):
		return Name
	}
	s.argument = !s.isKeyword(word)
	return Keyword
}
