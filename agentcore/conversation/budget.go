package conversation

import (
	"cmp"
	"time"
)

const (
	// Logs and listings take about this many bytes a token; prose takes more.
	usualBytesPerToken = 3
	usualContext       = 8192

	// The bounds on what the model gets of one result.
	minShare, usualShare, largeShare = 300, 12 << 10, 32 << 10
	largeContext                     = 64_000

	// On a CPU, usualShare takes minutes to read. A result is limited to what the model reads in this time, but never below slowShare.
	maxReadTime = 15 * time.Second
	slowShare   = 1500
)

// ShortReply is the usual bound on a reply, in tokens.
const ShortReply = 4096

// Budget knows how many bytes a model's context holds, and learns from its server's counts.
type Budget struct {
	// Fixed is the size of what each request holds besides the messages: instructions and tools.
	Fixed int
	// MaxReply bounds the tokens that are kept free for a reply.
	MaxReply int

	context       int // tokens
	bytesPerToken float64
	maxShare      int
}

// NewBudget returns the budget of a context of that many tokens, or of a usual one for zero.
func NewBudget(context int) *Budget {
	b := &Budget{MaxReply: ShortReply, context: cmp.Or(context, usualContext), bytesPerToken: usualBytesPerToken, maxShare: usualShare}
	if context >= largeContext {
		b.maxShare = largeShare
	}
	return b
}

// ReplyTokens is the length limit for a reply.
func (b *Budget) ReplyTokens() int { return min(b.context/4, b.MaxReply) }

// Room is how many bytes the messages may have.
func (b *Budget) Room() int {
	whole := int(float64(b.context-b.ReplyTokens()) * b.bytesPerToken)
	return max(whole-b.Fixed, whole/4)
}

// Share is how many bytes each of a turn's remaining results may add to c.
// A turn takes half of what is free, but no less than a sixth of the whole.
func (b *Budget) Share(c *Conversation, results int) int {
	turn := max((b.Room()-c.Size())/2, (b.Room()+b.Fixed)/6)
	return min(max(turn/results, minShare), b.maxShare)
}

// Counted records how many tokens a server counted for messages of the given size.
func (b *Budget) Counted(size, tokens int) {
	if tokens > 0 {
		b.bytesPerToken = min(b.bytesPerToken, max(1, float64(size+b.Fixed)/float64(tokens)))
	}
}

// Timed records how long the model took to read that many tokens.
func (b *Budget) Timed(tokens int, took time.Duration) {
	const enough = 50 // for fewer, the time is mostly overhead
	if tokens >= enough && took > 0 {
		readable := float64(tokens) * b.bytesPerToken * maxReadTime.Seconds() / took.Seconds()
		b.maxShare = int(min(usualShare, max(slowShare, readable)))
	}
}

// Overflowed records that a server refused a request whose messages had that size. context and tokens are its figures, or
// zero. Afterwards Room is less than size.
func (b *Budget) Overflowed(size, context, tokens int) {
	b.Counted(size, tokens)
	sent := int(float64(size+b.Fixed) / b.bytesPerToken)
	switch {
	case context == 0:
		b.context = min(b.context, max(512, sent/2))
	case tokens < context: // the server's figures do not explain the refusal
		b.context = min(context, sent)
	default:
		b.context = context
	}
}
