// Package quoting puts values into a shell script so that each stays text, wherever it is.
//
// The caller marks each place with a [Marker]. [Find] reads the script, and returns for each
// marker the [Quoter] that suits its surroundings: bare, in quotes, in a here-document, and so on.
package quoting

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Quoter returns the source text for a value, or says why the place cannot take it.
type Quoter func(value string) (string, error)

const markerStart = "HEARTHVALUE"

var markerPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(markerStart + `\d+X`) })

// Marker stands for the value of a number. To a shell it is a plain word.
func Marker(n int) string { return markerStart + strconv.Itoa(n) + "X" }

// Find returns the quoters of a script's markers. One in a comment has none.
// The language is bash, sh, zsh, fish or powershell.
func Find(language, script string) map[string]Quoter {
	switch language {
	case "fish":
		return fish.find(script)
	case "powershell":
		return powerShell.find(script)
	}
	return findPOSIX(language, script)
}

// Word quotes text so that POSIX shells and fish all read it as one word.
func Word(text string) string { return "'" + inSingleQuotes(text) + "'" }

// inSingleQuotes puts a backslash outside the quotes, where fish reads it as the others do.
func inSingleQuotes(text string) string {
	return strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text)
}

// inDoubleQuotes steps outside the double quotes for characters that a backslash does not escape in every shell.
func inDoubleQuotes(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\"'`'\"", `!`, `"'!'"`).Replace(text)
}

func holdsOnly(value, signs string) bool {
	return value != "" && !strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(signs, r)
	})
}

func isPlain(value string) bool { return holdsOnly(value, "_./:@+-") }

func isNumber(value string) bool {
	_, err := strconv.ParseInt(value, 10, 64)
	return err == nil
}

func always(quote func(string) string) Quoter {
	return func(value string) (string, error) { return quote(value), nil }
}

// only is for a place where nothing can be quoted.
func only(accepts func(string) bool, why string) Quoter {
	return func(value string) (string, error) {
		if !accepts(value) {
			return "", errors.New(why)
		}
		return value, nil
	}
}

// then quotes with q, and the result with outer.
func (q Quoter) then(outer Quoter) Quoter {
	return func(value string) (string, error) {
		value, err := q(value)
		if err != nil {
			return "", err
		}
		return outer(value)
	}
}

// bare quotes for a place outside quotes. Only at a word's start does ~/ mean the home folder, and there it keeps that meaning.
func bare(startsWord bool) Quoter {
	return always(func(value string) string {
		home := ""
		if startsWord && (value == "~" || strings.HasPrefix(value, "~/")) {
			cut := min(len(value), 2)
			home, value = value[:cut], value[cut:]
		}
		if isPlain(value) || home != "" && value == "" {
			return home + value
		}
		return home + Word(value)
	})
}

// unknown is the quoter of every marker in a script that cannot be read.
func unknown(script, why string) map[string]Quoter {
	found := map[string]Quoter{}
	for _, marker := range markerPattern().FindAllString(script, -1) {
		found[marker] = only(isPlain, "only a plain word fits, as "+why)
	}
	return found
}
