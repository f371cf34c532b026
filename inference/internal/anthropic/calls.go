package anthropic

import (
	"cmp"
	"encoding/json"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// partialBlock is a content block whose pieces are still arriving.
type partialBlock struct {
	start Piece
	// text is a thought's text, or a call's arguments.
	text      []byte
	signature []byte
}

// partialBlocks gathers the calls and thoughts of a reply.
type partialBlocks struct {
	all     []*partialBlock
	byIndex map[int]*partialBlock
	size    int
}

// add takes the start of the block at index, or a change to it, and returns that block if there is one.
func (b *partialBlocks) add(index int, p Piece, starts bool) *partialBlock {
	if starts {
		if b.byIndex == nil {
			b.byIndex = map[int]*partialBlock{}
		}
		b.byIndex[index] = &partialBlock{start: p}
		b.all = append(b.all, b.byIndex[index])
	}
	block := b.byIndex[index]
	if block != nil {
		block.text = append(append(block.text, p.Thinking...), p.PartialJSON...)
		block.signature = append(block.signature, p.Signature...)
		b.size += len(p.PartialJSON) + len(p.Input) + len(p.Signature) + len(p.Data) + len(p.ID) + len(p.Name)
	}
	return block
}

func (b *partialBlocks) tooLarge() bool { return b.size > wire.MaxReply || len(b.all) > wire.MaxCalls }

func (b *partialBlocks) finish() (calls []inference.ToolCall, thoughts []inference.Reasoning) {
	for i, block := range b.all {
		o := opaque{Signature: string(block.signature), Redacted: block.start.Data, Position: i}
		switch {
		case block.start.Type == callBlock:
			arguments := cmp.Or(string(block.text), string(block.start.Input))
			calls = append(calls, inference.ToolCall{ID: block.start.ID, Name: block.start.Name, Arguments: arguments})
		case o.Signature != "" || o.Redacted != "":
			encoded, _ := json.Marshal(o) // it holds only strings and a number
			thoughts = append(thoughts, inference.Reasoning{Text: string(block.text), Opaque: encoded})
		}
	}
	wire.NameCalls(calls)
	return calls, thoughts
}
