package shell

import (
	"crypto/rand"
	"crypto/subtle"
	"strconv"
	"strings"
)

// Channel authenticates one shell's messages, so that printed text cannot fake them. A message is
// TOKEN;COUNT;KIND[;TEXT]: only the shell has the token, and the rising count prevents replay. It belongs to one
// goroutine.
type Channel struct {
	token string
	count int
}

// The kinds of message.
const (
	Line    = "line"    // the user pressed Enter on the agent line in TEXT
	Entered = "entered" // the user pressed Enter on the command in TEXT
	Prompt  = "prompt"  // the shell shows its prompt, and has just reported its directory
	Env     = "env"     // TEXT is the shell's exported variables, as from `env -0`, in base64
	Process = "pid"     // TEXT is the process id of a remote shell
	Unbound = "unbound" // the shell cannot catch agent lines

	Typed     = "typed"     // TEXT is the whole command that was entered, percent-encoded
	Continued = "continued" // TEXT is a further line of that command
)

// NewChannel returns a channel with a token of its own.
func NewChannel() *Channel { return ChannelWith(rand.Text()) }

// ChannelWith returns the channel of a shell that has its token already.
func ChannelWith(token string) *Channel { return &Channel{token: token, count: -1} }

// Token returns the value to pass to ChannelWith.
func (c *Channel) Token() string { return c.token }

// Read returns a message's kind and text, or no kind if it is not the shell's.
func (c *Channel) Read(message string) (kind, text string) {
	token, message, _ := strings.Cut(message, ";")
	number, message, _ := strings.Cut(message, ";")
	count, err := strconv.Atoi(number)
	if subtle.ConstantTimeCompare([]byte(token), []byte(c.token)) != 1 || err != nil || count <= c.count {
		return "", ""
	}
	c.count = count
	kind, text, _ = strings.Cut(message, ";")
	return kind, text
}
