package wire

import (
	"hash/maphash"
	"sync"

	"hearth/inference"
)

// ThinkingRoom is added to the limit of a reply, in tokens, where a cloud counts the model's reasoning against that.
const ThinkingRoom = 16000

// RefusedThoughts remembers the signed thoughts that a server no longer takes. A signature can be bound to all that
// came before it, so a summary or a newly masked secret invalidates it. Later thoughts stay valid as long as the
// invalid ones are left out.
//
// The zero value is empty. It is safe for concurrent use.
type RefusedThoughts struct{ hashes sync.Map }

var thoughtSeed = maphash.MakeSeed()

// Add notes every signed thought of messages.
func (r *RefusedThoughts) Add(messages []inference.Message) {
	for _, message := range messages {
		for _, part := range message.Parts {
			if thought, ok := part.(inference.Reasoning); ok && len(thought.Opaque) > 0 {
				r.hashes.Store(maphash.Bytes(thoughtSeed, thought.Opaque), true)
			}
		}
	}
}

// Has reports whether thought was refused.
func (r *RefusedThoughts) Has(thought inference.Reasoning) bool {
	_, refused := r.hashes.Load(maphash.Bytes(thoughtSeed, thought.Opaque))
	return refused
}

// RefusesSignature reports whether the server found a signed thought invalid or changed.
func (e *StatusError) RefusesSignature() bool {
	return e.Invalid() && e.Names("signature", "encrypted", "cannot be modified", "invalid `data`") && !e.Names("missing")
}
