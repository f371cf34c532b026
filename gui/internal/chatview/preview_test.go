package chatview

import (
	"strings"
	"testing"

	"hearth/agentcore/chat"
	"hearth/internal/testkit/scripted"
	"hearth/knowledge/memory"
	"hearth/knowledge/skills"
)

func TestThePreviewListsWhatIsSentAlong(t *testing.T) {
	d := newHarness(t, scripted.Say("Done."))
	core := d.Env.Core
	_, err := core.Memory.Save(memory.Rule{Text: "Never touch /srv."})
	d.check(err)
	d.check(core.Skills.Save(skills.Skill{Name: "zork", Tags: []string{"zork"}, Enabled: true, Body: "Run nginx -t first."}, ""))
	c := d.chats.New(chat.Info{Profile: "far"})
	var sent *chat.Exchange
	p := &Preview{
		Env:   d.Env,
		Chat:  c,
		Title: "Ask",
		When:  "always",
		Text:  chat.Attachment{Text: "502"},
		Send:  func(e chat.Exchange) { sent = &e },
	}
	p.Start()
	d.See("Also sent: 1 rule", "Never touch /srv.")
	d.Type("why does zork fail?")
	d.See("1 rule, 1 skill", "Run nginx -t first.")
	d.Click("Send")
	d.Until("sending", func() bool { return sent != nil })

	_, err = core.Memory.Save(memory.Rule{Text: "A rule that came later."})
	d.check(err)
	c.Add(*sent)
	_, err = c.Answer(t.Context(), chat.AnswerOptions{})
	d.check(err)
	if system := d.server.Requests()[0].Messages[0].Content; !strings.Contains(system, "nginx -t") ||
		strings.Contains(system, "came later") {
		t.Errorf("sent %q", system)
	}
}
