package think

import (
	"testing"

	"pgregory.net/rapid"

	"hearth/inference"
	_ "hearth/internal/testkit/seeded"
)

var cases = []struct{ content, text, reasoning string }{
	{"plain <b>answer</b> <", "plain <b>answer</b> <", ""},
	{"\n<think>\nwhy\n</think>\n\nanswer", "answer", "why"},
	{"<think></think>answer", "answer", ""},
	{"why, é\n</think>\n\nanswer </think>", "answer </think>", "why, é"},
	{"</think>answer", "answer", ""},
	{"<think>cut off </thi", "", "cut off </thi"},
	{"<thi", "<thi", ""},
	{"Models write <think> and </think>.", "Models write <think> and </think>.", ""},
	{"It ends with `</think>`.", "It ends with `</think>`.", ""},
	{`{"command":"grep '</think>' f"}`, `{"command":"grep '</think>' f"}`, ""},
}

func TestAnyChunking(t *testing.T) {
	for _, c := range cases {
		rapid.Check(t, func(t *rapid.T) {
			shown, released := "", false
			s := New(func(e inference.Event) {
				switch e.Kind {
				case inference.EventText:
					shown += e.Text
				case inference.EventRetract:
					shown = ""
					if !released {
						t.Fatal("reasoning was shown while text was held")
					}
				}
			})
			for rest := c.content; rest != ""; {
				n := rapid.IntRange(1, len(rest)).Draw(t, "n")
				s.Write(inference.Event{Text: rest[:n]})
				rest = rest[n:]
				if rapid.IntRange(0, 5).Draw(t, "release") == 5 {
					released = true
					s.Release()
				}
			}
			if text, reasoning := s.Close(); text != c.text || shown != c.text || reasoning != c.reasoning {
				t.Fatalf("%q: text %q, shown %q, reasoning %q", c.content, text, shown, reasoning)
			}
		})
	}
}

func TestNothingIsHeldAfterLabelledReasoning(t *testing.T) {
	var last inference.Event
	s := New(func(e inference.Event) { last = e })
	s.Write(inference.Event{Kind: inference.EventReasoning, Text: "why"})
	s.Write(inference.Event{Text: "a </think>"})
	if last != (inference.Event{Text: "a </think>"}) {
		t.Errorf("got %+v", last)
	}
}
