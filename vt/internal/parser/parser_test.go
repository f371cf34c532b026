package parser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

// trace lists a parser's calls, with one entry for each character of text.
type trace []string

func (tr *trace) add(entry string) { *tr = append(*tr, entry) }

func (tr *trace) Print(text []byte) {
	for _, r := range string(text) {
		tr.add(string(r))
	}
}
func (tr *trace) Execute(control byte)           { tr.add(fmt.Sprint("control ", control)) }
func (tr *trace) ESC(seq *Sequence)              { tr.add("ESC " + ourHeader(seq)) }
func (tr *trace) CSI(seq *Sequence)              { tr.add("CSI " + ourHeader(seq)) }
func (tr *trace) OSC(data []byte, _ bool)        { tr.add("OSC " + string(data)) }
func (tr *trace) DCS(seq *Sequence, data []byte) { tr.add("DCS " + ourHeader(seq) + string(data)) }
func (tr *trace) APC(data []byte)                { tr.add("APC " + string(data)) }

func ourHeader(seq *Sequence) string {
	text := fmt.Sprintf("%q", []byte{seq.Private, seq.Inter, seq.Final})
	for i := range seq.Len() {
		text += fmt.Sprintf(" %d/%t", seq.At(i), seq.IsSub(i+1))
	}
	return text
}

func theirHeader(cmd ansi.Cmd, params ansi.Params) string {
	text := fmt.Sprintf("%q", []byte{cmd.Prefix(), cmd.Intermediate(), cmd.Final()})
	for _, param := range params {
		text += fmt.Sprintf(" %d/%t", param.Param(0), param.HasMore())
	}
	return text
}

func theirTrace(stream string) (tr trace) {
	p := ansi.NewParser()
	p.SetHandler(ansi.Handler{
		Print:     func(r rune) { tr.add(string(r)) },
		Execute:   tr.Execute,
		HandleCsi: func(cmd ansi.Cmd, params ansi.Params) { tr.add("CSI " + theirHeader(cmd, params)) },
		HandleOsc: func(_ int, data []byte) { tr.OSC(data, false) },
		HandleApc: tr.APC,
		HandleDcs: func(cmd ansi.Cmd, params ansi.Params, data []byte) {
			tr.add("DCS " + theirHeader(cmd, params) + string(data))
		},
		HandleEsc: func(cmd ansi.Cmd) {
			if cmd.Final() != '\\' { // it reports ST apart from the string
				tr.add("ESC " + theirHeader(cmd, nil))
			}
		},
	})
	for _, b := range []byte(stream) {
		p.Advance(b)
	}
	return tr
}

func TestAgreesWithAnotherParser(t *testing.T) {
	const header = `[<=>?]?([0-9]{0,4}([;:][0-9]{0,4}){0,12})?[ -/]?[@-~]`
	piece := rapid.OneOf(
		rapid.StringMatching(`[ -~é日🙂]{1,20}`),
		rapid.StringMatching(`[\a\x08\t\n\r\x0e\x0f]`),
		rapid.StringMatching(`\x1b[ -/]?[0-OQ-WYZ\x60-~]`),
		rapid.StringMatching(`\x1b\[`+header),
		rapid.StringMatching(`\x1b\][0-9]{1,3};[ -~]{0,20}(\a|\x1b\\)`),
		rapid.StringMatching(`\x1bP`+header+`[ -~]{0,20}\x1b\\`),
		rapid.StringMatching(`\x1b[X^_][ -~]{0,20}\x1b\\`),
	)
	rapid.Check(t, func(t *rapid.T) {
		stream := strings.Join(rapid.SliceOfN(piece, 1, 30).Draw(t, "pieces"), "")
		var ours trace
		var p Parser
		for part := range slices.Chunk([]byte(stream), rapid.IntRange(1, 64).Draw(t, "chunk")) {
			p.Parse(part, &ours)
		}
		if theirs := theirTrace(stream); !slices.Equal(ours, theirs) {
			t.Fatalf("%q\nours:   %q\ntheirs: %q", stream, ours, theirs)
		}
	})
}
