package agentpanel

import (
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference/profile"
	"hearth/internal/ask"
	"hearth/internal/testkit/scripted"
)

// say sends text from the reply field.
func (p *pane) say(text string) {
	p.t.Helper()
	p.frame(func(layout.Context) { p.Reply() })
	p.enter(text)
}

// finish starts a goal as the prompt does, and waits for its answer.
func (p *pane) finish(goal, answer string) {
	p.t.Helper()
	p.start(goal)
	p.answered(answer)
}

func (p *pane) answered(answer string) {
	p.t.Helper()
	p.until(answer, func() bool { return !p.Running() && p.shows(answer) })
}

func (p *pane) notTold(request int, text string) {
	p.t.Helper()
	p.expect(!strings.Contains(p.server.Requests()[request].Body, text), "the model not to be told "+text)
}

// restart replaces the panel, as a new window does.
func (p *pane) restart() {
	clock := p.clock
	<-p.Close()
	p.Panel = New(p)
	p.clock = clock
}

func TestTheNextGoalContinuesTheConversation(t *testing.T) {
	p := scriptedPane(t, answers("Restart or reload?"), answers("Reloaded."), answers("Welcome."))
	p.finish("fix nginx", "Restart or reload?")
	p.start("")
	p.finish("the second", "Reloaded.")
	p.told(1, "fix nginx", "Restart or reload?", "the second")
	p.expect(len(p.runs) == 1 && p.shows("follow-up 1") && p.shows("Restart or reload?"), "one tab, with the earlier exchange above")

	p.say("thanks")
	p.answered("Welcome.")
	p.told(2, "Reloaded.", "thanks")
	p.expect(!p.shellHasKeyboard() && len(p.StoredRuns()) == 3, "the field to keep the keyboard")
	p.send(key.Event{Name: key.NameEscape})
	p.expect(p.shellHasKeyboard(), "Esc to return to the shell")
}

func TestWhatStartsAfresh(t *testing.T) {
	for name, start := range map[string]func(*pane){
		"a click":         func(p *pane) { p.click("New"); p.start("next") },
		"the new's field": func(p *pane) { p.click("New"); p.say("next") },
		"--new":           func(p *pane) { p.StartNew(agent.Task{Goal: "next"}, p.locate) },
		"half an hour":    func(p *pane) { p.idle = idleLimit; p.start("next") },
		"another machine": func(p *pane) { p.machine = "me@web:22"; p.start("next") },
	} {
		t.Run(name, func(t *testing.T) {
			p := scriptedPane(t, answers("Private."), answers("Fresh."))
			p.finish("first", "Private.")
			start(p)
			p.answered("Fresh.")
			p.notTold(1, "Private.")
			p.expect(len(p.runs) == 2, "a tab for each conversation")
		})
	}
}

func TestAFollowUpKeepsItsProfileUnlessItNamesAnother(t *testing.T) {
	p := scriptedPane(t, answers("One."), answers("Two."), answers("Three."))
	cloud := scripted.Start(answers("Four."))
	t.Cleanup(cloud.Close)
	p.finish("first", "One.")
	err := p.services.Profiles.Add(profile.Profile{Name: "cloud", Provider: profile.OpenAI, Model: "big", URL: cloud.URL})
	p.expect(err == nil && p.services.Profiles.SetDefault("cloud") == nil, "a new default")
	p.finish("second", "Two.")

	id := p.LatestRun()
	p.restart()
	p.Restore(id)
	p.finish("third", "Three.")
	p.expect(len(cloud.Requests()) == 0, "nothing sent to the new default")
	p.Start(agent.Task{Goal: "fourth", Profile: "cloud"}, p.locate)
	p.answered("Four.")
	p.expect(strings.Contains(cloud.Requests()[0].Body, "Three."), "the conversation to go to the named profile")
}

func TestAReplySteersARunAndALineStartsAnother(t *testing.T) {
	release := make(chan struct{})
	p := scriptedPane(t, held(release, proposes("touch wrong")), answers("Beside."), answers("Steered."))
	p.start("first")
	release <- struct{}{}
	p.start("other")
	p.see("Beside.")
	p.notTold(1, "Goal: first")

	p.StepRun(-1)
	p.say("use the blue one")
	p.expect(p.shows("use the blue one") && p.shows("waiting"), "the text at once, as waiting")
	close(release)
	p.answered("Steered.")
	p.told(2, "The user says: use the blue one")
	p.expect(!p.shows("waiting") && !p.exists("wrong") && len(p.shown.conversation.runs) == 1, "the same run to change course")
}

func TestAReplyThatComesTooLateIsAFollowUp(t *testing.T) {
	p := scriptedPane(t, answers("First."), answers("Second."))
	p.start("go")
	p.shown.conversation.workers.Wait() // the run has ended, and no frame has shown that
	p.Panel.send(p.shown.conversation, message{text: "and this"})
	p.answered("Second.")
	p.told(1, "First.", "Goal: and this")
}

func TestAReplyDeclinesTheOpenCard(t *testing.T) {
	p := scriptedPane(t, proposes("touch wrong"), answers("Understood."))
	p.start("touch")
	p.read()
	p.say("not that file")
	p.answered("Understood.")
	p.told(1, "declined that, and says: not that file")
	p.expect(!p.exists("wrong"), "nothing of the step")
}

func TestACardLeavesTheKeyboardInTheReplyField(t *testing.T) {
	release := make(chan struct{})
	question := scripted.Calls("", scripted.Call{Name: "ask_user", Arguments: `{"question":"Which port?","choices":["80","443"]}`})
	p := scriptedPane(t, held(release, question), question, answers("Set."))
	p.start("set the port")
	release <- struct{}{}
	p.frame(func(layout.Context) { p.Reply() })
	close(release)
	p.choose("Which port?")
	p.enter("8080")
	p.poll("the next request", func() bool { return len(p.server.Requests()) == 2 })
	p.told(1, "The user says: 8080")
	p.choose("Which port?", event.AllowNext, event.AllowOnce)
	p.answered("Set.")
	p.told(2, "The user says: 443")
}

func TestAConversationSurvivesAStop(t *testing.T) {
	p := scriptedPane(t, proposes("expr 40 + 2000"), scripted.Hang(), answers("Went on."))
	p.start("add up")
	p.poll("the second request", func() bool { return len(p.server.Requests()) == 2 })
	p.Stop()
	p.finish("keep going", "Went on.")
	p.told(2, "add up", "2040", "keep going")
}

func TestAReplyDoesNoMoreThanTheRunBeforeIt(t *testing.T) {
	p := scriptedPane(t, answers("Looked."), proposes("touch made"), answers("Cannot."))
	p.Start(agent.Task{Goal: "look", Mode: agent.ReadOnly}, p.locate)
	p.answered("Looked.")
	p.say("now change it")
	p.answered("Cannot.")
	p.expect(!p.exists("made") && p.shows("not run"), "a read-only follow-up")
}

func TestARestoredConversationIsContinued(t *testing.T) {
	p := scriptedPane(t, answers("One."), answers("Two."), answers("Three."), answers("Later."))
	p.finish("first", "One.")
	p.finish("second", "Two.")
	id := p.LatestRun()
	p.restart()
	p.Restore(id)
	p.expect(!p.Visible() && p.LatestRun() == id, "a hidden panel that keeps its conversation")
	p.finish("third", "Three.") // before it has loaded
	p.told(2, "first", "One.", "Two.")
	p.expect(p.shows("follow-up 2"), "the earlier runs")

	p.restart()
	p.idle = idleLimit + time.Minute
	p.Restore(id)
	p.finish("next day", "Later.")
	p.notTold(3, "Two.")

	p.restart()
	p.Restore("gone")
	p.until("a run that is not stored to be passed over", func() bool { return !p.HasRuns() })
}

func TestAStoredRunIsOpenedAndContinuedInItsOwnPlace(t *testing.T) {
	p := scriptedPane(t, twoEdits, answers("Fixed."), answers("Nothing."), proposes("cat a"), answers("Read."))
	p.write("a", "1")
	p.start("fix")
	p.choose("3 changes", event.AllowOnce)
	p.answered("Fixed.")
	first := p.ShownRun()
	p.finish("more?", "Nothing.")
	p.expect(p.shows("Undo 2 files…"), "the earlier run's edits to be offered")

	p.restart()
	p.dir, p.machine = t.TempDir(), "me@web:22"
	p.Open(first)
	p.see("Follow up on this computer")
	p.expect(p.ShownRun() == first && p.CanUndo(), "the run that was picked")
	p.say("read it")
	p.answered("Read.")
	p.told(3, "Fixed.", "Nothing.")
	p.notTold(4, "No such file")
}

func TestOneKeyGrantsMoreTurns(t *testing.T) {
	p := scriptedPane(t, proposes("echo 1"), proposes("echo 2"), answers("So far."))
	p.Start(agent.Task{Goal: "count", MaxTurns: 1}, p.locate)
	p.choose("has used 1 turn", event.AllowOnce)
	p.choose("has used 2 turns", event.AllowRun)
	p.answered("So far.")
	p.told(2, "No turns are left")
	p.expect(p.shows("More turns granted"), "a row for the grant")
}

func TestASummaryAndToolCallsHaveRows(t *testing.T) {
	p := newPane(t)
	r := p.newRun(new(conversation), request{agent.Task{Goal: "look"}, p.locate})
	p.add(r)
	call := func(id int, tool string) event.Call { return event.Call{ID: id, Tool: tool, Arguments: `{"depth": 3}`} }
	for _, e := range []event.Event{
		event.Summarised{Messages: 12, Text: "It was the disk."},
		event.CommandStarted{Command: event.Command{ID: 1, Line: "make all"}},
		event.ToolStarted{Call: call(2, "git_log")},
		event.Output{ID: 1, Text: "compiling\n"},
		event.CommandEnded{ID: 1, Exit: 2, Output: "no rule"},
		event.ToolEnded{ID: 2, Output: "three commits"},
		event.ToolSkipped{Call: call(3, "git_push"), Reason: "declined"},
	} {
		r.apply(e)
	}
	p.set("agent_panel.height_percent", "90")
	p.frame()
	p.expect(p.shows("Summarised 12 earlier messages") && !p.shows("It was the disk."), "a quiet row")
	p.expect(p.shows("git_push") && p.shows("not run") && p.shows("exit 2"), "the skipped call, and the command's end")
	var texts []string
	for a := range r.actions {
		texts = append(texts, a.text())
	}
	p.expect(texts[1] == "make all\nno rule" && texts[2] == "git_log {\"depth\": 3}\nthree commits", "each end in its own row")
}

func TestAPasswordIsNeverTypedIntoTheReplyField(t *testing.T) {
	p, got := newPane(t), ""
	r := p.newRun(new(conversation), request{agent.Task{Goal: "restart"}, p.locate})
	p.add(r)
	p.frame(func(layout.Context) { p.Reply() })
	r.prompt = passwordPrompt(r, ask.Question{Title: "sudo"}, func(password *string) { got = *password })
	p.frame()
	p.enter("hunter2")
	p.expect(got == "hunter2" && len(r.conversation.waiting) == 0, "the card to take the keyboard")
}

func TestAGoalForANamedProfileNeverReachesTheDefault(t *testing.T) {
	p := scriptedPane(t)
	local := scripted.Start(answers("First."), answers("Once more."))
	t.Cleanup(local.Close)
	err := p.services.Profiles.Add(profile.Profile{Name: "private", Provider: profile.OpenAI, Model: "m", URL: local.URL, Trusted: true})
	p.expect(err == nil, "a second profile")
	p.Start(agent.Task{Goal: "secret plan", Profile: "private"}, p.locate)
	p.reach(Done)
	p.RunAgain()
	p.see("Once more.")

	p.StartNew(agent.Task{Goal: "secret plan", Profile: "privat"}, p.locate)
	p.reach(Failed)
	p.start("go on")
	p.see("Name another profile")
}

func TestALineLeavesACloudOnceTheDefaultIsLocal(t *testing.T) {
	p := scriptedPane(t, answers("One."), answers("Three."), answers("Four."))
	local := scripted.Start(answers("Two."))
	t.Cleanup(local.Close)
	p.finish("first", "One.")
	err := p.services.Profiles.Add(profile.Profile{Name: "private", Provider: profile.OpenAI, Model: "m", URL: local.URL, Trusted: true})
	p.expect(err == nil && p.services.Profiles.SetDefault("private") == nil, "a local default")
	p.finish("second", "Two.")
	p.expect(strings.Contains(local.Requests()[0].Body, "One."), "the conversation to go on locally")

	p.Start(agent.Task{Goal: "third", Profile: "office"}, p.locate)
	p.answered("Three.")
	p.finish("fourth", "Four.")
}
