package edit

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"hearth/inference/mask"
)

var (
	errMask = errors.New(`"new" holds ***, the mask for a secret, which would be written as it is; edit around it`)
	errLost = errors.New(`"new" holds ***, the mask for a secret, which would overwrite the real value; edit around it`)
)

// Guard keeps an edit from writing a mask where a secret belongs.
type Guard struct {
	Known *mask.Known
	// SawMask says that the model may have been shown a mask.
	SawMask bool
}

// A rule of four or more asterisks, and Markdown's strong emphasis, never come from the masker. A banner such as "*** done
// ***" could also be two masks.
var (
	decoration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)\*{4,}|(^|[\s(>"'])\*\*\*\pL[\pL\pN ,.!?:'-]*\*\*\*`)
	})
	banner    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\*\*\* \pL[\pL\pN ,.!?:'-]* \*\*\*`) })
	asterisks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\*{3,}`) })
)

// WithoutDecoration shortens to two each run of asterisks that cannot stand for a secret.
func WithoutDecoration(text string, sawMask bool) string {
	if !strings.Contains(text, mask.Placeholder) {
		return text
	}
	shorten := func(match string) string { return asterisks().ReplaceAllString(match, "**") }
	text = decoration().ReplaceAllStringFunc(text, shorten)
	if !sawMask {
		text = banner().ReplaceAllStringFunc(text, shorten)
	}
	return text
}

// check judges the replacement of the text replaced, which turns before into after.
func (g Guard) check(before, after, replaced, with string) error {
	count := func(text string) int { return len(asterisks().FindAllStringIndex(text, -1)) }
	if count(with) == 0 {
		return nil
	}
	if g.losesSecret(before, after) {
		return errLost
	}
	if g.SawMask && count(WithoutDecoration(with, true)) > count(WithoutDecoration(replaced, true)) {
		return errMask
	}
	return nil
}

// losesSecret reports whether a line with a recognised secret is in before and not in after.
func (g Guard) losesSecret(before, after string) bool {
	masker := mask.Masker{Known: g.Known}
	safe := map[string]bool{}
	for _, text := range []string{masker.Text(before), after} {
		for line := range strings.Lines(text) {
			safe[strings.TrimSpace(line)] = true
		}
	}
	for line := range strings.Lines(before) {
		if !safe[strings.TrimSpace(line)] {
			return true
		}
	}
	return false
}
