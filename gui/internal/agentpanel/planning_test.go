package agentpanel

import (
	"context"
	"image"
	"strings"
	"testing"

	"gioui.org/io/key"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
)

var twoOptions = scripted.Say(`{"reasons":["It is large."],` +
	`"options":[{"title":"Slowly","steps":["wait"]},{"title":"At once","steps":["rush"]}]}`)

func planOf(step string) scripted.Reply {
	return scripted.Say(`{"summary":"Move it.","steps":["` + step + `"],"success":["it answers"],"risks":[],"needs_sudo":false}`)
}

func TestPlanningByKeyboard(t *testing.T) {
	p := scriptedPane(t, scripted.Say(`{"questions":[{"question":"Which port?","choices":["80","8443"]},{"question":"When?"}]}`),
		twoOptions, planOf("first draft"), planOf("make the file"), proposes("touch f"), answers("Moved."))
	p.Start(agent.Task{Goal: "move it", Kind: event.Planning}, p.locate)
	p.choose("Which port?")
	p.expect(p.shellHasKeyboard(), "a question to leave the keyboard alone")
	p.choose("Which port?", event.AllowNext, event.AllowOnce)
	p.choose("When?", event.Revise)
	p.enter("tonight")

	p.choose("Slowly")
	p.expect(!p.shows("Steps: rush"), "folded details")
	p.choose("Slowly", Explain, event.Revise)
	p.expect(p.shows("Steps: rush") && len(p.CardActions()) == 6, "the details, and the card's buttons for the palette")
	p.send(key.Event{Name: key.NameDownArrow})
	p.enter("keep a backup")

	p.choose("first draft", event.Revise)
	p.enter("")
	p.expect(p.Asking(), "Enter not to implement")
	p.enter("shorter")
	p.choose("make the file", event.AllowOnce)
	p.choose("touch f", event.AllowOnce)
	p.reach(Done)
	p.told(1, "said: 8443", "said: tonight")
	p.told(2, "approach: At once", "keep a backup")
	p.told(3, "changed: shorter")
	p.expect(p.exists("f") && p.shellHasKeyboard(), "the plan's work")
}

func TestOptionsCanBePassedOverOrCancelled(t *testing.T) {
	p := scriptedPane(t, twoOptions, answers("As asked."), twoOptions)
	task := agent.Task{Goal: "move it", Offer: agent.OfferAlways}
	p.Start(task, p.locate)
	p.choose("Slowly", event.AllowRun)
	p.see("As asked.")
	p.expect(!p.shows("You chose"), "no option")
	p.Start(task, p.locate)
	p.choose("Slowly", event.Decline)
	p.see("No option was chosen")
}

func TestSudoPasswordStaysOnItsCard(t *testing.T) {
	if !sshd.AsRoot(t) {
		return
	}
	server := sshd.Start(t, sshd.Options{Sudoers: sshd.SudoWithPassword})
	p := scriptedPane(t, proposes("sudo -n id -un"), answers("Root."))
	p.services.Hosts.ConfigFile = server.ConfigFile
	host, err := p.services.Hosts.Resolve(t.Context(), server.Alias)
	p.expect(err == nil, "a host")
	p.set("agent_panel.keep_collapsed", "true")
	p.Inactive = true
	locate := func(context.Context) (Place, error) { return Place{Host: &host, Dir: server.Home}, nil }
	p.Start(agent.Task{Goal: "who", Mode: agent.ApproveAll}, locate)
	p.choose("sudo password for")
	p.expect(p.shellHasKeyboard(), "another pane to keep the keyboard")
	p.Inactive = false
	p.frame()
	p.enter("not this one")
	p.expect(!p.shellHasKeyboard(), "the card to keep the keyboard during the check")
	p.choose("Retry 1 of 3")
	p.enter(sshd.AccountPassword)
	p.reach(Done)
	p.told(1, `\nroot\n`)
	p.expect(p.shellHasKeyboard() && p.shows("sudo accepted") && !p.shows(sshd.AccountPassword),
		"the keyboard back, and no password in sight")
}

func TestTheNextQuestionKeepsTheKeyboardThatTheLastOneHad(t *testing.T) {
	p := scriptedPane(t, scripted.Say(`{"questions":[{"question":"Which port?","choices":["80"]},{"question":"When?"}]}`), twoOptions)
	p.Start(agent.Task{Goal: "move it", Kind: event.Planning}, p.locate)
	p.choose("Which port?", event.Revise)
	p.enter("")
	p.choose("When?")
	p.enter("tonight")
	p.choose("Slowly")
	p.told(1, "said: 80", "said: tonight")
}

func TestALongPlanMakesRoomForTheReasoning(t *testing.T) {
	longStep := strings.Repeat("and then wait ", 40)
	p := scriptedPane(t, scripted.Say(`{"questions":[]}`), twoOptions,
		scripted.Say(`<think>Slow is safe.</think>{"summary":"Move it.","steps":["`+
			longStep+`","b","c","d","e","f","g"],"success":["it answers"],"risks":["none"]}`))
	p.size = image.Pt(800, 540)
	p.Start(agent.Task{Goal: "move it", Kind: event.Planning}, p.locate)
	p.choose("Slowly", event.AllowOnce)
	p.choose("More below")
	p.expect(p.ToggleReasoning(), "reasoning")
	p.frame()
	p.expect(p.shows("Slow is safe.") && p.shows("Implement"), "the reasoning, and still the card")
}
