package chatview

import (
	"strings"
	"testing"

	"hearth/agentcore/chat"
	"hearth/internal/testkit/scripted"
	"hearth/knowledge/memory"
)

func TestASuggestedRuleNeedsSaveAndCanBeUndone(t *testing.T) {
	d := newHarness(t, scripted.Say("One"), scripted.Say("Two"), scripted.Say("Three"))
	rules := func() int {
		all, err := d.Env.Core.Memory.List()
		d.check(err)
		return len(all)
	}
	d.show(d.chats.New(chat.Info{}))
	d.Enter("Always be brief.")
	d.See("Remember as rule…")
	if strings.Contains(d.Text(), "Keep as a rule?") {
		t.Fatal("a rule is suggested by default")
	}

	d.Settings.Memory.Suggest = true
	d.Enter("Hm. Never use sudo.")
	d.See("Keep as a rule? Never use sudo.")
	d.Click("Remember…")
	if rules() != 0 {
		t.Fatal("the rule was saved unconfirmed")
	}
	d.Click("Save")
	d.See("Remembered: Never use sudo.")
	d.Click("Undo")
	d.Until("the rule is gone", func() bool { return rules() == 0 })

	d.Click("Remember as rule…")
	d.See("Where it holds")
	d.Click("Save")
	d.See("Remembered: Hm. Never use sudo.")
	d.Ahead += memory.UndoFor
	d.Frame()
	if strings.Contains(d.Text(), "Undo") || rules() != 1 {
		t.Fatalf("after the time for undo, there are %d rules and:\n%s", rules(), d.Text())
	}
	d.screen.Retry()
	d.See("Sent along: 1 rule")
}
