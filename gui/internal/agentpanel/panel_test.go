package agentpanel

import (
	"fmt"
	"image"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/internal/testkit/scripted"
)

// held takes one value from release when the request comes, and replies once release is closed.
func held(release chan struct{}, reply scripted.Reply) scripted.Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		<-release
		<-release
		reply(w, r)
	}
}

func TestReadOnlyRunShowsItsStepsAndAnswer(t *testing.T) {
	const answer = "It is **forty-two**."
	p := scriptedPane(t, proposes("expr 40 + 2000"), answers(answer))
	p.Toggle()
	p.expect(!p.Visible() && !p.HasRuns() && p.State() == Idle, "nothing before the first run")
	p.start("add up")
	p.reach(Done)
	for _, text := range []string{
		"add up", "test · office", "Looked at the session", "Doing it.", "read-only", "exit 0", "It is forty-two.",
	} {
		p.expect(p.shows(text), text)
	}
	p.expect(!p.restive && !p.shows("2040"), "a closed row, and no further frames")
	p.expect(!p.shows("tokens"), "tokens folded away")
	p.click("expr 40 + 2000")
	p.expect(p.shows("2040") && p.shows("as asked"), "the output")
	p.mouse(pointer.Move, p.bounds("expr 40 + 2000").Min.Add(image.Pt(4, 4)), 0)
	p.click("Copy this row")
	_, row, _ := p.router.WriteClipboard()
	p.expect(string(row) == "expr 40 + 2000\n2040" && p.shows("2040"), "the row on the clipboard, and still open")
	p.click("Copy")
	_, copied, _ := p.router.WriteClipboard()
	p.expect(string(copied) == answer, "the answer on the clipboard")
	p.click("Hide the panel")
	p.expect(!p.Visible() && p.shellHasKeyboard(), "a hidden panel, and the keyboard still with the shell")
}

func TestFloodIsShownLiveInBoundedMemoryAndStops(t *testing.T) {
	p := scriptedPane(t, proposes("touch a; seq -f %.0f-flood 1 9000000000"))
	p.start("flood")
	p.read()
	p.answer(event.AllowOnce)
	p.until("live output", func() bool { return strings.Count(p.text(), "-flood\n") >= liveLines-1 })
	p.expect(len(p.shown.working().body) <= 16<<10 && len(p.shown.allRows()) < 20, "only the last lines")
	p.click("Stop")
	p.reach(Idle)
	p.expect(p.shows("stopped") && !p.Running(), "a stopped run")
	p.click("Run again")
	p.expect(len(p.runs) == 1, "the second half of a double click on Stop to do nothing")
}

func TestInboxStaysSmallWithoutFrames(t *testing.T) {
	var in inbox
	for i := range 10000 {
		in.put(event.Output{ID: 1, Text: fmt.Sprintln("é", i)})
	}
	events := in.take()
	if text := events[0].(event.Output).Text; len(events) != 1 || len(text) > liveBytes || !strings.HasSuffix(text, "é 9998\né 9999\n") {
		t.Errorf("%d events, the first of %d bytes", len(events), len(text))
	}
}

func TestLongAnswerIsShownFromItsStart(t *testing.T) {
	p := scriptedPane(t, answers("The start.\n"+strings.Repeat("More.\n", 200)+"The end."))
	p.start("talk")
	p.reach(Done)
	p.expect(p.shows("The start.") && !p.shows("The end."), "the start of the answer")
}

func TestFailureNamesItsCauseAndRunsAgain(t *testing.T) {
	p := scriptedPane(t, scripted.Fail(http.StatusUnauthorized, "no such key"), answers("Second time lucky."))
	p.start("try")
	p.reach(Failed)
	p.expect(p.shows("no such key"), "the cause")
	p.now = p.now.Add(time.Second)
	p.click("Run again")
	p.see("Second time lucky.")

	p.click("try: failed")
	p.expect(p.shows("no such key") && p.shellHasKeyboard(), "the first run, and the keyboard with the shell")
	p.StepRun(1)
	p.see("Second time lucky.")
	p.click("Close the conversation") // the first, which is under the pointer
	p.expect(len(p.runs) == 1 && p.shows("Second time lucky."), "the other run to be left")
}

func TestPanicIsTheRunsFailure(t *testing.T) {
	p := newPane(t)
	p.services.Core = nil
	p.start("break")
	p.reach(Failed)
	p.expect(p.shows("nil pointer"), "the panic")
}

func TestRunsAreLimited(t *testing.T) {
	hang := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}
	p := scriptedPane(t, hang, hang, hang, hang, hang)
	for i := range 3 * maxRuns {
		p.StartNew(agent.Task{Goal: fmt.Sprint("goal ", i)}, p.locate)
		p.frame()
	}
	p.expect(len(p.runs) == maxRuns && p.count((*run).unfinished) == maxUnfinished, "old finished runs to go")
	p.expect(p.shows("5 unfinished runs") && p.State() == Working, "a refusal")
	p.Stop()
	p.expect(p.shown.goal == "goal 0" && !p.shown.stopping, "an unseen run to be shown before it is stopped")
	<-p.Close()
	p.frame()
	p.expect(!p.Running(), "every run to have ended")
}

func TestEmptyGoalShowsAnExample(t *testing.T) {
	p := scriptedPane(t, answers("Hello."))
	p.start("  ")
	p.see("agent show the 5 largest files here")
	p.expect(p.State() == Idle && !p.Running(), "no run")
	p.start("greet")
	p.reach(Done)
	p.expect(len(p.runs) == 1, "the hint to go")
}

func TestDividerSetsTheHeight(t *testing.T) {
	p := scriptedPane(t, answers("Hello."))
	p.start("greet")
	p.reach(Done)
	before, at := p.drawn, image.Pt(300, p.size.Y-p.drawn)
	p.mouse(pointer.Move, at, 0)
	p.mouse(pointer.Press, at, pointer.ButtonPrimary)
	p.mouse(pointer.Move, at.Sub(image.Pt(0, 100)), pointer.ButtonPrimary)
	p.expect(p.drawn == before+100, "a higher panel")
	p.mouse(pointer.Move, image.Pt(300, -50), pointer.ButtonPrimary)
	p.mouse(pointer.Release, image.Pt(300, -50), 0)
	p.expect(p.drawn == p.size.Y-int(leftToShell) && p.shellHasKeyboard(), "the shell to keep some room, and the keyboard")
	p.expect(p.services.Settings.AgentPanel.HeightPercent == 94, "the height to be saved")
}

func TestPauseHoldsTheNextCommand(t *testing.T) {
	release := make(chan struct{})
	p := scriptedPane(t, held(release, proposes("touch one")), answers("Done."))
	p.Start(agent.Task{Goal: "touch", Mode: agent.ApproveAll}, p.locate)
	release <- struct{}{}
	p.frame()
	p.click("Pause")
	close(release)
	p.reach(Paused)
	p.expect(!p.exists("one") && !p.restive, "a run at rest")
	p.click("Resume")
	p.reach(Done)
	p.expect(p.exists("one"), "the command")
}

func TestRowsTellOfTheProfileMaskingAndReasoning(t *testing.T) {
	p := scriptedPane(t, proposes("cat note"), scripted.Say(`<think>Let me see.</think>{"action":"done","answer":"Fine."}`))
	p.write("note", "ghp_"+strings.Repeat("a1B2", 9))
	p.start("look")
	p.reach(Done)
	p.expect(p.shows("1 secret") && !p.shows("Let me see."), "the count, and folded reasoning")
	p.expect(p.ToggleReasoning(), "reasoning")
	p.see("Let me see.")
	p.expect(!p.shows("ghp_"), "the output still folded")
	p.set("agent_panel.expand_all", "true")
	p.set("agent_panel.height_percent", "90")
	p.see("ghp_")
	p.expect(p.shows("Profile office") && p.shows("Reply 2:") && p.shows("In all"), "the profile, the tokens and the timings")

	p.shown.apply(event.Replied{Profile: "cloud", FellBackFrom: "office", Warning: "90% is used"})
	p.see("cloud answers in place of office")
	p.expect(p.shows("fallback · cloud") && p.shows("90% is used"), "the fallback's mark, and the quota")
}

func TestCollapsedPanelTakesNoAnswerButTheCompactOneDoes(t *testing.T) {
	p := scriptedPane(t, proposes("touch one"), answers("All done."))
	p.set("agent_panel.keep_collapsed", "true")
	p.start("touch")
	p.see("Needs you")
	p.now = p.now.Add(time.Second)
	p.answer(event.AllowOnce)
	p.expect(p.State() == NeedsYou && p.drawn < 48 && p.TakeNews() == NeedsYou && p.TakeNews() == Idle, "a bar that waits, and one notice")

	p.set("agent_panel.keep_collapsed", "false")
	p.set("agent_panel.design", "compact")
	p.choose("touch one", event.AllowOnce)
	p.reach(Done)
	p.expect(p.shows("touch one") && p.shows("All done.") && p.drawn < 120, "a step line that ends in the answer")
	low := p.drawn
	p.Zoom(5)
	p.frame()
	p.expect(p.drawn > low, "larger text")
}

func TestCtrlRShowsTheReasoningOnlyFromAFieldOfThePanel(t *testing.T) {
	p := scriptedPane(t, scripted.Say(`<think>Ports matter.</think>{"questions":[{"question":"Which port?"}]}`))
	p.Start(agent.Task{Goal: "move it", Kind: event.Planning}, p.locate)
	ctrlR := key.Event{Name: "R", Modifiers: key.ModCtrl}
	p.choose("Which port?")
	p.send(ctrlR)
	p.expect(!p.shows("Ports matter."), "the shell to keep its key")
	p.choose("Which port?", event.Revise)
	p.send(ctrlR)
	p.expect(p.shows("Ports matter.") && p.Asking() && !p.shellHasKeyboard(), "the reasoning above the card")
	p.send(ctrlR)
	p.expect(!p.shows("Ports matter."), "it folded again")
}

func TestDebugRowsShowRawRepliesAndRepairs(t *testing.T) {
	const repair, raw = "That reply was not valid", `{"action":"done"`
	p := scriptedPane(t, scripted.Say("{\"action\":\"Sure thing!\x1b[2J"), answers("Fine."))
	p.set("agent_panel.height_percent", "90")
	p.start("look")
	p.reach(Done)
	p.expect(!p.shows("Sure thing!") && !p.shows(repair) && !p.shows(raw), "no debug rows by default")
	plain := len(p.RowCopies())
	p.set("agent_panel.debug_rows", "true")
	p.frame()
	p.expect(p.shows("Sure thing!") && p.shows(repair) && p.shows(raw) && !p.shows("\x1b") && len(p.RowCopies()) == plain+3,
		"both replies, and one repair")

	id := p.ShownRun()
	p.CloseRun(p.ui)
	p.Open(id)
	p.see("Fine.")
	p.expect(!p.shows("Sure thing!") && len(p.RowCopies()) == plain, "none of it in the History")
}
