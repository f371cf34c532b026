package tool

import (
	"errors"
	"path"
	"regexp"
	"strings"
)

const mostGlobs = 32

var braces = regexp.MustCompile(`\{[^{}]*,[^{}]*\}`)

// splitGlob turns a glob such as src/**/*.{c,h} into the folder and the patterns for names that find and grep take. Given
// the whole glob they would match nothing, and the model would trust that result.
func splitGlob(folder, glob string) (_ string, names []string, _ error) {
	if glob == "" {
		return folder, nil, nil
	}
	below, name := path.Split(strings.TrimSuffix(glob, "/"))
	below = strings.TrimSuffix(below, "**/")
	if strings.ContainsAny(below, "*?[{") {
		return "", nil, errors.New(`only the last part of "glob" can have a pattern; give the folder as "path"`)
	}
	if path.IsAbs(below) {
		folder = below
	} else if below != "" {
		folder = path.Join(folder, below)
	}
	for pending := []string{name}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		at := braces.FindStringIndex(next)
		if at == nil {
			names = append(names, next)
			continue
		}
		for choice := range strings.SplitSeq(next[at[0]+1:at[1]-1], ",") {
			pending = append(pending, next[:at[0]]+choice+next[at[1]:])
		}
		if len(names)+len(pending) > mostGlobs {
			return "", nil, errors.New(`"glob" has too many alternatives`)
		}
	}
	return folder, names, nil
}

var (
	// patternPart matches an escape, a bracket expression, or the start of one of Perl's special groups.
	patternPart = regexp.MustCompile(`\\.|\[\^?\]?(?:\[:\w+:\]|\\[^\]]|[^\]])*\]|\(\?.?`)
	inBrackets  = strings.NewReplacer(`\\`, `\\`, `\d`, "0-9", `\w`, "[:alnum:]_", `\s`, "[:space:]", `\t`, "\t")
	posixFor    = map[string]string{`\d`: "[0-9]", `\D`: "[^0-9]", `\t`: "\t", "(?:": "("}
)

// posixPattern rewrites the Perl syntax that models use, which grep -E would silently misread.
func posixPattern(pattern string) (_ string, ignoreCase bool, err error) {
	pattern, ignoreCase = strings.CutPrefix(pattern, "(?i)")
	pattern = patternPart.ReplaceAllStringFunc(pattern, func(part string) string {
		if posix, ok := posixFor[part]; ok {
			return posix
		}
		if strings.HasPrefix(part, "[") {
			return inBrackets.Replace(part)
		}
		if strings.HasPrefix(part, "(?") {
			err = errors.New("grep -E has no lookaround or other (?…) groups; use a simpler pattern")
		}
		return part
	})
	return pattern, ignoreCase, err
}
