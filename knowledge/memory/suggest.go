package memory

import (
	"regexp"
	"sync"
	"time"
	"unicode/utf8"

	"hearth/knowledge/internal/usertext"
)

// UndoFor is how long undo is offered after a rule was saved.
const UndoFor = 30 * time.Second

// standing matches a sentence that starts like a permanent instruction. A full stop inside a word does not end it.
var standing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(?:^|[.!?] +)(?:no[,.!] +)?((?:please +)?(?:always|never|from now on|in (?:the )?future|` +
		`remember (?:that|to)|do(?:n['’]t| not) ever),? (?:[^.!?\n]|[.!?]\S)+)(?:[.!](?:\s|$)|$)`)
})

var noOrder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(never|always) +(mind|seen|heard|had|got|getting|been|the|\w+[^e]ed|\w+[^su]s)\b`)
})

// Suggest returns the sentence of a user's message that reads like a rule, or "". No model is asked.
func Suggest(message string) string {
	const longest = 4000 // anything longer was probably pasted
	if len(message) > longest {
		return ""
	}
	for _, found := range standing().FindAllStringSubmatch(message, -1) {
		if rule := usertext.Line(found[1]); !noOrder().MatchString(rule) && utf8.RuneCountInString(rule) < MaxRule {
			return rule + "."
		}
	}
	return ""
}
