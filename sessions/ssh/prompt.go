package ssh

import (
	"context"
	"strings"
	"unicode"
)

// PromptKind says what a Prompt asks for.
type PromptKind int

// The questions of a login.
const (
	HostKey    PromptKind = iota + 1 // whether to trust an unknown key: Yes or its fingerprint accepts it
	Password                         // the account's password
	Passphrase                       // a key file's; an empty answer skips that key
	Challenge                        // the server's own question, such as a one-time code
)

// Yes is the answer that trusts a host key.
const Yes = "yes"

// Prompt is a question to the user. Its texts hold no control characters but line breaks.
type Prompt struct {
	Kind       PromptKind
	Host       string // user@host; it may be a jump host
	Title      string // one line
	Text       string
	Secret     bool   // hide what is typed
	Retry      bool   // the last answer was refused, so a remembered one is no use
	SecondStep bool   // the server has accepted something already, such as a key
	SecretName string // a stable name to remember the answer under; empty if it must not be
}

// Prompter asks the user. It is called only until Connect returns, with one question at a time.
type Prompter interface {
	// Ask returns when ctx ends, at the latest. Any error ends the login; ErrCancelled says that the user declined.
	Ask(ctx context.Context, p Prompt) (answer string, err error)
	// Accepted reports that the answer to a prompt with a SecretName worked, and may be saved.
	Accepted(p Prompt, answer string)
	// Notice shows a banner or a warning. It may be called while Ask waits.
	Notice(text string)
}

const maxText = 8 << 10

// sanitized makes text from a server or a file safe to show.
func sanitized(s string) string {
	if len(s) > maxText {
		s = s[:maxText] + "…"
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case r == '\n', unicode.IsGraphic(r):
			return r
		}
		return -1
	}, s)
}
