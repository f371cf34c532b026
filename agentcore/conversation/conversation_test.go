package conversation

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func filler(t *rapid.T, most int) string {
	return strings.Repeat("é ", rapid.IntRange(0, most/3).Draw(t, "size"))
}

func checkAlternates(t *rapid.T, c *Conversation) {
	for i, m := range c.Messages() {
		if (m.Reply != nil) != (i%2 == 1) {
			t.Fatalf("message %d is from the wrong side", i)
		}
	}
}

func TestALongRunFitsAndKeepsItsGoal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		budget, c := NewBudget(rapid.IntRange(2048, 32768).Draw(t, "context")), &Conversation{}
		room := budget.Room()
		c.Add(Part{Note: "the goal", FromUser: true, Keep: "goal"})
		for turn := range rapid.IntRange(1, 30).Draw(t, "turns") {
			c.AddReply(Reply{Calls: []Call{{ID: "1", Name: "edit", Arguments: `{"new":"` + filler(t, 3000) + `"}`}}})
			for left := 3; left > 0; left-- {
				c.Add(Part{Note: fmt.Sprint("$ step ", turn), Data: filler(t, budget.Share(c, left)) + "END", Call: "1"})
			}
			if n := c.Older(room); c.Size() > room && n > 0 {
				c.Compact(n, "the summary", room)
			}
			c.Fit(room, nil)
			checkAlternates(t, c)
			last := c.Messages()[len(c.Messages())-1].Parts
			if c.Size() > room || c.Latest("goal").Note != "the goal" || !strings.HasSuffix(last[len(last)-1].Data, "END") {
				t.Fatalf("%d bytes in %d", c.Size(), room)
			}
		}
	})
}

func TestAChatFitsAndKeepsItsAttachments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, exchanges := &Conversation{}, rapid.IntRange(1, 6).Draw(t, "exchanges")
		for i := range exchanges {
			if i > 0 {
				c.AddReply(Reply{Text: filler(t, 1000)})
			}
			c.Add(Part{Data: fmt.Sprint("file", i, "\n", filler(t, 6000)), Input: true, Keep: fmt.Sprint(i)})
			c.Add(Part{Note: fmt.Sprint("question", i, filler(t, 200)), FromUser: true})
		}
		room := rapid.IntRange(2500, 20000).Draw(t, "room")
		c.Fit(room, nil)
		checkAlternates(t, c)
		if c.Size() > room || !c.Contains(fmt.Sprint("question", exchanges-1)) || !c.Contains("file0") {
			t.Fatalf("%d bytes in %d", c.Size(), room)
		}
	})
}

func TestTheLogGivesTheSameConversation(t *testing.T) {
	c := &Conversation{}
	c.Add(Part{Note: "first goal", FromUser: true, Keep: "goal"})
	for turn := range 8 {
		c.AddReply(Reply{Calls: []Call{{ID: "1", Name: "shell", Arguments: "{}"}}})
		c.Add(Part{Note: fmt.Sprint("$ step ", turn), Data: strings.Repeat("x", 1000), Call: "1"})
	}
	c.Add(Part{Note: "second goal", FromUser: true, Keep: "goal"})
	c.Compact(c.Older(8000), "port 8443 is taken", 8000)
	for _, kept := range []string{"Earlier, the user said:\n- first goal", "port 8443 is taken", "$ step 0", "second goal"} {
		if !c.Contains(kept) {
			t.Errorf("%q is lost", kept)
		}
	}
	if again := Replay(c.TakeLog()); c.Size() > 4000 || !reflect.DeepEqual(again.Messages(), c.Messages()) {
		t.Errorf("%d bytes, and replayed as %+v", c.Size(), again.Messages())
	}
}
