package agentpanel

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/internal/testkit/scripted"
)

func TestCardShowsTheStepAndAClickApprovesIt(t *testing.T) {
	p := scriptedPane(t,
		scripted.Say(`{"action":"run_commands","summary":"Fixing it.","edits":[{"path":"conf","old":"port 80","new":"port 81"}],
		"commands":[{"command":"touch made","purpose":"marks it"}]}`), answers("Fixed."))
	conf := filepath.Join(p.dir, "conf")
	p.expect(os.WriteFile(conf, []byte("port 80\n"), 0o600) == nil, "a file")
	p.start("fix it")
	p.read()
	for _, text := range []string{
		"2 changes need your approval", "Fixing it.", conf, "port 80",
		"port 81", "touch made", "marks it", "touch creates", "can be undone",
	} {
		p.expect(p.shows(text), text)
	}
	p.expect(p.State() == NeedsYou && !p.restive, "a panel that waits without frames")

	p.send(key.Event{Name: key.NameReturn}, key.Event{Name: key.NameSpace})
	p.expect(p.Asking() && p.shellHasKeyboard(), "Enter to go to the shell")
	p.click("Allow once")
	p.reach(Done)
	text, _ := os.ReadFile(conf)
	p.expect(string(text) == "port 81\n" && p.exists("made"), "the step to be done")
	p.expect(p.shellHasKeyboard() && p.drawn < p.size.Y*45/100, "the keyboard unchanged, and most of the pane for the shell")
}

func TestOnlyASeenCardTakesAnAnswer(t *testing.T) {
	p := scriptedPane(t, proposes("touch one"), proposes("touch two"), answers("Done."))
	p.start("touch")
	for !p.Asking() { // the key comes in the frame that brings the card
		<-p.woken
		p.now = p.now.Add(time.Second)
		p.answer(event.AllowOnce)
	}
	for range 30 {
		p.now = p.now.Add(40 * time.Millisecond)
		p.answer(event.AllowOnce)
	}
	p.expect(p.Asking(), "a held key to be ignored")

	p.Toggle()
	p.frame()
	p.now = p.now.Add(time.Second)
	p.answer(event.AllowOnce)
	p.expect(!p.Asking() && p.State() == NeedsYou, "a hidden card to stay open")
	p.frame(func(layout.Context) { p.Toggle(); p.Answer(event.AllowOnce) })
	p.expect(p.Asking() && !p.exists("one"), "a card that has just come back to stay open")

	p.read()
	p.frame(func(layout.Context) { p.Answer(event.AllowOnce); p.Toggle() })
	p.see("touch two") // the question opens the panel again
	p.answer(event.AllowOnce)
	p.expect(p.Asking() && p.exists("one"), "the second card to need an answer of its own")
	p.read()
	p.answer(event.Decline)
	p.reach(Idle)
	p.expect(!p.exists("two") && p.shows("declined"), "nothing of a declined step")
}

func TestAllowForThisRunAsksOnce(t *testing.T) {
	p := scriptedPane(t, proposes("touch one"), proposes("touch two"), answers("Done."))
	p.start("touch")
	p.read()
	p.click("This run")
	p.reach(Done)
	p.expect(p.exists("one") && p.exists("two"), "both steps")
}

func TestSecondQuestionWaitsItsTurn(t *testing.T) {
	release := make(chan struct{})
	p := scriptedPane(t, held(release, proposes("touch one")), proposes("touch two"), scripted.Hang(), scripted.Hang())
	p.start("first")
	release <- struct{}{}
	p.start("second")
	p.read()
	close(release)
	p.see("first: needs you")
	p.expect(p.shows("touch two") && !p.shows("touch one"), "the card that is being read to stay")
	p.frame(func(layout.Context) { p.Answer(event.AllowOnce); p.Answer(event.AllowOnce) })
	p.expect(p.Asking() && p.shows("touch one"), "the other card next, unanswered")
}

func TestLongStepScrollsAboveItsButtons(t *testing.T) {
	command := strings.Repeat("echo filler\n", 40) + "echo " + strings.Repeat("y", 1500) + "; touch last"
	p := scriptedPane(t, proposes(command), answers("Done."))
	p.size = image.Pt(400, 260)
	p.start("fill")
	p.read()
	for _, label := range []string{"Read on", "This run", "Cancel"} {
		b := p.bounds(label)
		p.expect(b.Dy() == 28 && b.In(image.Rectangle{Max: p.size}), label+" in view")
	}
	p.expect(!p.shows("touch last"), "rows out of view to cost nothing")
	for range 100 {
		p.frame(func(layout.Context) { p.Scroll(1) })
	}
	p.expect(p.shows("touch last") && !p.shown.prompt.scroll.MoreBelow(), "the end of the command")

	p.size.Y = 60
	p.frame()
	p.answer(event.AllowOnce)
	p.expect(p.Asking(), "no approval where no row fits")
}

func TestStepIsTakenApartEditedAndDeclined(t *testing.T) {
	p := scriptedPane(t, scripted.Say(`{"action":"run_commands","summary":"All three.","commands":[
		{"command":"touch one","purpose":"a"},{"command":"touch two","purpose":"b"},{"command":"touch three","purpose":"c"}]}`),
		answers("Fine."))
	p.start("touch")
	p.choose("3 changes need", event.AllowNext)
	p.choose("2 changes need", event.Revise)
	p.expect(p.exists("one") && !p.exists("two"), "only the first command")
	p.send(key.Event{Name: key.NameEscape})
	p.expect(p.shellHasKeyboard(), "Esc to return the keyboard")
	p.choose("2 changes need", event.Revise)
	p.enter("-edited")
	p.choose("as you edited it")
	p.expect(!p.exists("two-edited") && p.shellHasKeyboard(), "Enter to show the step again, not to run it")
	p.choose("touch two-edited", event.AllowNext)
	p.choose("1 change needs", Explain)
	p.enter("")
	p.expect(p.shows("Why not?"), "an empty reason to end nothing")
	p.enter("two is plenty")
	p.reach(Done)
	p.expect(p.exists("two-edited") && !p.exists("two") && !p.exists("three"), "the edited command alone")
	p.told(1, "two is plenty")
}

func TestReadingASecretFileIsNotCalledAChange(t *testing.T) {
	p := scriptedPane(t, proposes("cat .env"))
	p.start("look")
	p.read()
	p.expect(p.shows("This step needs your approval") && p.shows("may hold secrets"), "a question about reading")
}
