// Package evidence traces the numbers, paths and names of an answer to the text that shows them.
//
// It only compares text. A value that it finds may still be misread, and one that it does not find may be right, as a sum
// or a well-known path can be.
package evidence

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// maxValues is how many values of one answer are traced.
	maxValues = 60
	maxLength = 200 // of a value
)

// Source is a text that the model was given.
type Source struct {
	// Name says where it came from, such as the command that printed it.
	Name, Text string
	// Counts means that the text's line count is also a result, as for the output of a successful command.
	Counts bool
	// NoNumbers says that the model chose the numbers in it, as in its own command.
	NoNumbers bool
	// Background says that nobody asked for the text. A number that is only part of a word in it, as in a date or a host's
	// name, counts only if the answer repeats that word.
	Background bool
}

// showsNumber reports whether a number that occurs in the source is evidence for an answer.
func (s Source) showsNumber(number, answer string) bool {
	if !s.Background {
		return !s.NoNumbers
	}
	return slices.ContainsFunc(strings.Fields(s.Text), func(word string) bool {
		_, inWord := lineWith(word, number)
		return inWord && strings.Contains(answer, strings.Trim(word, `"'(),/`))
	})
}

// Trace is a value of an answer. Source and Line are empty if nothing shows it.
type Trace struct {
	Value  string `json:"value"`
	Source string `json:"source,omitempty"`
	Line   string `json:"line,omitempty"`
}

// Find traces each value of an answer to the last of the sources that shows it.
func Find(answer string, sources []Source) []Trace {
	var traces []Trace
	for _, value := range Values(answer) {
		traces = append(traces, trace(value, answer, sources))
	}
	return traces
}

func trace(value, answer string, sources []Source) Trace {
	for _, spelling := range spellings(value, sources) {
		for _, s := range slices.Backward(sources) {
			if line, ok := lineWith(s.Text, spelling); ok && (!isNumber(value) || s.showsNumber(spelling, answer)) {
				return Trace{value, s.Name, line}
			}
		}
	}
	for _, s := range slices.Backward(sources) {
		if lines := strings.TrimSpace(s.Text); s.Counts && lines != "" && strconv.Itoa(1+strings.Count(lines, "\n")) == value {
			return Trace{value, s.Name, "the number of its lines"}
		}
	}
	return Trace{Value: value}
}

// spellings returns the ways in which a source may show a value, the exact one first.
func spellings(value string, sources []Source) []string {
	all := []string{value}
	if isNumber(value) {
		plain := strings.ReplaceAll(value, ",", "")
		return append(all, plain, plain+".0", "0"+plain)
	}
	// An answer often joins a folder and a name that were shown apart.
	value = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(value, "./"), "~/"), "/")
	all = append(all, value)
	for folder := path.Dir(value); folder != "." && folder != "/"; folder = path.Dir(folder) {
		alone := regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(folder, "")) + `/?(?:[\s:'"]|$)`)
		if slices.ContainsFunc(sources, func(s Source) bool { return alone.MatchString(s.Text) }) {
			return append(all, strings.TrimPrefix(value, folder+"/"))
		}
	}
	return all
}

func isNumber(value string) bool { return strings.Trim(value, "0123456789,.") == "" }

// lineWith returns the first line that contains value as a whole word.
func lineWith(source, value string) (string, bool) {
	for from := 0; value != ""; {
		i := strings.Index(source[from:], value)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(value)
		if isWhole(source[:start], source[end:], isNumber(value)) {
			rest, _, _ := strings.Cut(source[end:], "\n")
			return source[strings.LastIndexByte(source[:start], '\n')+1:end] + rest, true
		}
		from = start + 1
	}
	return "", false
}

// isWhole reports whether a match is a whole value. A unit may follow a number, as in 48M, but not another digit or a fraction.
func isWhole(before, after string, number bool) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	if !number {
		return !isWordRune(last) && !isWordRune(next)
	}
	inFraction := last == '.' && len(before) > 1 && unicode.IsDigit(rune(before[len(before)-2]))
	hasFraction := next == '.' && len(after) > 1 && unicode.IsDigit(rune(after[1]))
	return (!isWordRune(last) || last == 'v') && !unicode.IsDigit(next) && !inFraction && !hasFraction
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

var patterns = sync.OnceValue(func() (p struct{ skipped, span, value *regexp.Regexp }) {
	// Code blocks and commands are advice, and links, citations and the numbers of a list are not findings.
	p.skipped = regexp.MustCompile("(?s:```.*?(?:```|$))|\\w+://\\S+|\\[\\w?\\d+\\]|(?m:^[ \\t#>*]*\\d+[.)]\\s)")
	p.span = regexp.MustCompile("`([^`\n]+)`")
	const (
		absolute = `(?:~|\.\.?)?/[\pL\pN_.@+-]*[\pL\pN_](?:/[\pL\pN_.@+-]*[\pL\pN_])*`
		file     = `(?:[\pL\pN_.-]+/)*[\pL\pN_-]{2,}(?:\.[\pL\pN_-]+)*\.\pL[\pL\pN]{1,7}`
		number   = `\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)*`
	)
	p.value = regexp.MustCompile(`(?:^|[\s("'*=:\[])(` + absolute + `|` + file + `|` + number + `)`)
	return p
})

// Values returns the numbers and paths of an answer, and the names that it sets as code, each once.
func Values(answer string) (values []string) {
	add := func(value string) {
		if len(values) < maxValues && len(value) <= maxLength && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	prose := patterns().span.ReplaceAllStringFunc(patterns().skipped.ReplaceAllString(answer, " "), func(span string) string {
		name := strings.Trim(span, "`")
		if !strings.Contains(name, " ") && !strings.HasPrefix(name, "-") && strings.ContainsFunc(name, isWordRune) {
			add(name)
		}
		return " "
	})
	for _, match := range patterns().value.FindAllStringSubmatch(prose, -1) {
		add(match[1])
	}
	return values
}
