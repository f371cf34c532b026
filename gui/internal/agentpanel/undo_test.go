package agentpanel

import (
	"path/filepath"
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/export"
	"hearth/agentcore/history"
	"hearth/gui/internal/future"
	"hearth/internal/testkit/scripted"
)

var twoEdits = scripted.Say(`{"action":"run_commands","summary":"Fixing.",` +
	`"edits":[{"path":"a","old":"1","new":"2"},{"path":"b","old":"","new":"new"}],
	"commands":[{"command":"echo made | xargs touch","purpose":"marks it"}]}`)

func editedPane(t *testing.T) *pane {
	p := scriptedPane(t, twoEdits, answers("Fixed."))
	p.write("a", "1")
	p.start("fix")
	p.choose("3 changes", event.AllowOnce)
	p.reach(Done)
	return p
}

func TestUndoWarnsOfALaterChange(t *testing.T) {
	p := editedPane(t)
	p.write("a", "mine")
	p.click("Undo 2 files…")
	p.choose("has changed since the run")
	p.expect(p.shows(history.UndoNote) && p.shows("Not undone"), "the statement about commands")
	p.choose("Undo the edits", event.AllowOnce)
	p.see("Undo 1 file…")
	p.expect(p.holds("a") == "mine" && !p.exists("b") && p.shows("a alone"), "the changed file left alone")
	p.Undo()
	p.choose("Undo the edits", event.AllowRun)
	p.see("Restored")
	p.expect(p.holds("a") == "1" && p.exists("made") && !p.CanUndo(), "the first content, and nothing more to undo")
}

func TestWorkShowsRowsAndCardsButNoAnswer(t *testing.T) {
	p := scriptedPane(t, twoEdits, answers("Fixed."))
	p.write("a", "1")
	p.work = NewWork(p, nil, agent.Task{Goal: "fix"}, p.locate)
	p.Panel = p.work.Panel()
	p.choose("3 changes", event.AllowOnce)
	p.reach(Done)
	end, _ := p.work.Result()
	p.expect(end.Answer == "Fixed." && !p.shows("Fixed.") && p.shows("xargs touch") && p.drawn < 400, "rows at their natural height")

	p.see("Undo 2 files…")
	p.work.Undo()
	p.choose("Undo the edits", event.AllowOnce)
	p.see("Restored")
	p.expect(p.holds("a") == "1" && !p.exists("b"), "the files as they were")
}

func TestEndedRunGoesOnInChat(t *testing.T) {
	p, got := editedPane(t), ""
	p.expect(!p.shows("Continue in chat"), "no button without a chat")
	p.services.ContinueInChat = func(id string) { got = id }
	p.frame()
	p.click("Continue in chat")
	p.expect(got != "" && got == p.ShownRun(), "the run's ID")
}

func TestExportFollowsTheExtensionAndKeepsOtherFiles(t *testing.T) {
	p := editedPane(t)
	queue := future.NewQueue(func() {})
	exportTo := func(name string) {
		ExportDialog(p.services.Core, queue).Open(p.ui)
		p.frame()
		p.enter(filepath.Join(p.dir, name))
		queue.Wait()
		p.frame(func(gtx layout.Context) { queue.Run(gtx) })
		p.frame()
	}
	starts := map[export.Format]string{export.PDF: "%PDF", export.JSON: "{", export.XML: "<", export.Markdown: "#", export.ASCIIDoc: "="}
	for _, format := range export.Formats() {
		name := "run." + string(format)
		exportTo(name)
		text := p.holds(name)
		p.expect(strings.HasPrefix(text, starts[format]) && (format == export.PDF || strings.Contains(text, "xargs touch")), name)
	}
	exportTo("no/such.md")
	p.expect(p.shows("There is no folder"), "the cause")
	p.send(key.Event{Name: key.NameEscape})
	exportTo("a")
	p.expect(p.shows("Overwrite a?") && p.holds("a") == "2", "a question before overwriting")
}
