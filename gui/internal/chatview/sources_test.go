package chatview

import (
	"strings"
	"testing"

	"hearth/agentcore/chat"
	"hearth/internal/testkit/scripted"
)

func TestACitationOpensItsSource(t *testing.T) {
	d := newHarness(t, scripted.Say("[R1]"))
	d.show(d.chats.New(chat.Info{Manual: true}))
	d.Enter("lentil soup")
	d.See("Nothing in the manual")
	d.idle()
	d.show(d.chats.New(chat.Info{Manual: true}))
	d.Enter("offline mode")
	d.See("Sent along: ", "[R1] ")
	d.screen.last().follow("source R1")
	d.Frame()
	if !strings.Contains(d.opened.Section, "offline") || len(d.server.Requests()) != 1 {
		t.Errorf("opened %+v after %d requests", d.opened, len(d.server.Requests()))
	}
}
