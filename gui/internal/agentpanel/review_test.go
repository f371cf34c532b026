package agentpanel

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/render/richtext"
	"hearth/inference/mcp"
	"hearth/internal/testkit/mcpserver"
	"hearth/internal/testkit/scripted"
)

func longEdits(commands ...string) scripted.Reply {
	var calls []scripted.Call
	for _, name := range []string{"a.go", "b.go"} {
		arguments := fmt.Sprintf(`{"path":%q,"old":"","new":%q}`, name, strings.Repeat("var filler int\n", 100)+"// end of "+name+"\n")
		calls = append(calls, scripted.Call{Name: "edit", Arguments: arguments})
	}
	for _, command := range commands {
		calls = append(calls, scripted.Call{Name: "shell", Arguments: fmt.Sprintf(`{"command":%q}`, command)})
	}
	return scripted.Calls("", calls...)
}

func TestFilesAndCommandsAreListedAboveLongDiffs(t *testing.T) {
	p := scriptedPane(t, longEdits("touch made"), answers("Written."))
	p.size = image.Pt(800, 540)
	p.start("write")
	p.read()
	p.expect(p.shows("b.go") && strings.Count(p.text(), "+101 −0") == 2 && p.shows("touch made"), "both files with counts, and the command")
	lines := strings.Count(p.text(), "filler")

	p.frame(func(layout.Context) { p.Maximize() })
	p.expect(p.drawn == p.size.Y && strings.Count(p.text(), "filler") > lines && !p.shellHasKeyboard(), "the whole window")
	p.send(key.Event{Name: key.NameEscape})
	p.expect(!p.Maximized() && p.Asking() && p.shellHasKeyboard(), "Esc only to go back")
	p.frame(func(layout.Context) { p.Maximize() })
	p.choose("touch made", event.AllowOnce)
	p.answered("Written.")
	p.expect(!p.Maximized() && p.shellHasKeyboard() && p.exists("made"), "the terminal again")
}

func TestNoKeyAllowsACommandThatWasNotInView(t *testing.T) {
	for _, choice := range []event.Choice{event.AllowOnce, event.AllowRun, event.AllowNext} {
		p := scriptedPane(t, longEdits(strings.Repeat("echo filler\n", 30)+"touch first", "touch last"), scripted.Hang())
		p.size = image.Pt(800, 400)
		p.start("write")
		p.read()
		p.expect(p.shows("Read on") && !p.shows("touch last"), "a card that is too low")
		p.frame(func(layout.Context) { p.Scroll(5) }) // a jump shows nothing of what it passes
		card, seen := p.shown.prompt, ""
		for p.shown.prompt == card {
			seen += p.text()
			p.now = p.now.Add(time.Second)
			p.answer(choice)
		}
		p.expect(strings.Contains(seen, "touch first") && strings.Contains(seen, "touch last"), "every command before the approval")
	}
}

func TestTheCardShowsACallWithAllItsArguments(t *testing.T) {
	p := newPane(t)
	r := p.newRun(new(conversation), request{agent.Task{Goal: "push"}, p.locate})
	p.add(r)
	call := event.Call{ID: 1, Tool: "git_push", Arguments: "{\n  \"remote\": \"origin\",\n  \"force\": true\n}"}
	r.prompt = approvalPrompt(r, event.Approval{Calls: []event.Call{call}}, func(agent.Response) {})
	p.frame()
	p.expect(p.shows("git_push") && p.shows(`"remote": "origin"`) && p.shows(`"force": true`), "the tool and its arguments")
}

func TestButtonsStandInTheOrderOfTheirKeysAndClearOfToasts(t *testing.T) {
	p := scriptedPane(t, longEdits("touch made"))
	p.size.X = 1400
	p.start("write")
	p.read()
	const notice = "A notice that is wide enough to reach over the last of the card's buttons."
	p.ui.Toast(notice)
	p.frame()
	var lefts []int
	for _, label := range []string{"Allow once", "Allow for this run", "Cancel", "Next step only", "Edit…", "Decline with a reason…"} {
		lefts = append(lefts, p.bounds(label).Min.X)
		p.expect(!p.bounds(notice).Overlaps(p.bounds(label)), "no toast on "+label)
	}
	p.expect(slices.IsSorted(lefts) && p.bounds(notice).Max.Y < p.bounds("touch made").Min.Y,
		"Alt+1 to Alt+6, and the toast above the card")
}

func TestADiffHasSyntaxColourAndMarksWhatChanged(t *testing.T) {
	for _, c := range []struct{ before, after, removed, added string }{
		{"return port(80, 1)", "return port(443, 2)", "801", "4432"},
		{"server_name shop.example.org", "server_name shop.example.org;", "", ";"},
		{"größe := zähler + 1", "größe := nenner + 1", "zähler", "nenner"},
		{"x := 1", "x := 1  ", "", "  "},
		{"nothing", "alike", "", ""},
		{"", "new", "", ""},
	} {
		diff := []event.DiffLine{{Kind: event.DiffRemoved, Text: c.before}, {Kind: event.DiffAdded, Text: c.after}}
		var marked []string
		for _, line := range diffLines(event.Edit{Path: "/srv/main.go", Diff: diff}) {
			text, start := "", 0
			for _, piece := range line.pieces() {
				part := string([]rune(line.text)[start:piece.end])
				start = piece.end
				if piece.changed {
					text += part
				}
				if strings.HasPrefix(part, "return") && piece.class != richtext.Keyword {
					t.Errorf("%q has no keyword", line.text)
				}
			}
			marked = append(marked, text)
		}
		if !slices.Equal(marked, []string{c.removed, c.added}) {
			t.Errorf("from %q to %q marks %q", c.before, c.after, marked)
		}
	}
}

func TestAnApprovalIsRememberedForWhatTheCardNames(t *testing.T) {
	p := scriptedPane(t, proposes("touch one"), answers("Made."), proposes("touch one"), answers("Again."))
	p.set("agent_panel.height_percent", "90")
	p.start("touch")
	p.read()
	p.expect(p.shows("remembers: touch") && p.shows("can be undone") && !p.shows("this host"), "the rule, and the note on undo")
	p.answer(event.AllowHere)
	p.answered("Made.")
	p.expect(p.shows("It changed 1 file"), "a row for what the command changed")
	p.finish("again", "Again.")
	p.expect(p.shows("always allowed"), "the command to run unasked")
}

func TestInstructionsAreReadBeforeTheyAreUsed(t *testing.T) {
	p := scriptedPane(t, answers("Done."))
	p.write("AGENTS.md", strings.Repeat("Be careful.\n", 60)+"The last rule.")
	p.start("look")
	p.choose("Follow these instructions?", event.AllowOnce)
	p.expect(p.Asking() && len(p.server.Requests()) == 0, "the card to wait until its end was in view")
	for seen := false; p.Asking(); {
		seen = seen || p.shows("The last rule.")
		p.read()
		p.answer(event.AllowOnce)
		p.expect(seen || p.Asking(), "the last rule to be shown first")
	}
	p.answered("Done.")
	p.told(0, "The last rule.")
}

func TestTheCardAllowsAToolForGood(t *testing.T) {
	echo := scripted.Calls("", scripted.Call{Name: "odd__echo", Arguments: `{"say":"hello"}`})
	p := scriptedPane(t, echo, echo, answers("Twice."))
	p.expect(p.services.MCP.Add(t.Context(), mcp.Server{Name: "odd", Command: mcpserver.NewOdd(t).Command}) == nil, "a server")
	_, err := p.services.MCP.Refresh(t.Context(), "odd")
	p.expect(err == nil, "its tools")
	p.start("echo")
	p.choose("Always", event.AllowTool)
	p.answered("Twice.")
	p.expect(p.shows("odd__echo runs unasked"), "a note")
}
