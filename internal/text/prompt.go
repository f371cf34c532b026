package text

import (
	"regexp"
	"strings"
	"sync"
)

// promptMarkup matches our own tags, and the control tokens of chat templates, which servers honour even inside a message.
var promptMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(\s*/?\s*tool-output|\s*/\s*input|[|｜]|/?(start_of_turn|end_of_turn|s|tool_response)>)|` +
		`\[(/?(INST|SYSTEM_PROMPT)\])`)
})

// EscapePrompt escapes text that a model could mistake, in a prompt, for the end of marked data or for another speaker's turn.
func EscapePrompt(s string) string {
	if !strings.ContainsAny(s, "<[") {
		return s
	}
	return promptMarkup().ReplaceAllStringFunc(s, func(match string) string { return match[:1] + `\` + match[1:] })
}
