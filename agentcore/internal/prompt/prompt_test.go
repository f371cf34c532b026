package prompt

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/inference"
	_ "hearth/internal/testkit/seeded"
)

func TestLongRunsFitAndKeepTheGoal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		context := rapid.IntRange(2048, 32768).Draw(t, "context")
		p := For(Agent, context)
		p.Say("the goal")
		for range rapid.IntRange(1, 20).Draw(t, "turns") {
			p.Reply(strings.Repeat("r", rapid.IntRange(0, 3000).Draw(t, "reply")), 0)
			for left := 3; left > 0; left-- {
				p.Data("$ ls", strings.Repeat("o", min(p.Share(left), rapid.IntRange(0, 50000).Draw(t, "output")))+"END")
			}
			messages, reply := p.Fit()
			size := 0
			for i, m := range messages {
				if size += len(m.Text()); i > 0 && (m.Role == inference.User) != (i%2 == 1) {
					t.Fatalf("message %d is from %s", i, m.Role)
				}
			}
			if size/usualBytesPerToken+reply > context || messages[1].Text() != "the goal" || !strings.HasSuffix(messages[len(messages)-1].Text(), "END\n</tool-output>") {
				t.Fatalf("%d bytes in %d messages", size, len(messages))
			}
		}
	})
}
