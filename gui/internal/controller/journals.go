package controller

import (
	"context"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/agentcore/journal"
	"hearth/gui/internal/app"
	"hearth/gui/internal/future"
	"hearth/gui/internal/journalview"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/window"
)

// journalController records panes, and shows the recordings.
type journalController struct{ base }

func (c *journalController) register() {
	c.w.Register(window.Hooks{Reload: c.reload, Event: c.handle})
	unrecorded := c.needs("This pane keeps one already", func(p *pane.Pane) bool { return p.Journal.Load() == nil })
	recorded := c.needs("This pane keeps none", func(p *pane.Pane) bool { return p.Journal.Load() != nil })
	c.addForPane("journal_start", "Start a journal", "", unrecorded, c.start)
	c.addForPane("journal_stop", "Stop the journal", "", recorded, (*pane.Pane).StopJournal)
	c.add("journals", "Journals", "", nil, c.open)
}

// menuAction is this feature's part of a pane's context menu.
func (c *journalController) menuAction(p *pane.Pane) string {
	if p.Journal.Load() == nil {
		return "journal_start"
	}
	return "journal_stop"
}

func (c *journalController) start(p *pane.Pane) {
	a, title := c.w.App, p.Name()
	if p.Session.Host() == "" && p.Tab.Name == "" {
		title = "This computer · " + title // the pane's title alone may be just ~
	}
	recorder, err := journal.Store{Core: a.Core}.Record(p.Session, title, c.config().Journal)
	if err != nil {
		c.w.ShowError(err)
		return
	}
	p.Journal.Store(recorder)
	wait := func(context.Context) error { return recorder.Wait() }
	recording := future.Do(a.Context, a.Queue, wait, func(err error) {
		p.Journal.CompareAndSwap(recorder, nil)
		a.Report(err)
		a.Broadcast(app.JournalEnded{})
	})
	a.AwaitClosed(recording.Finished())
}

func (c *journalController) handle(e app.Event) {
	if _, ended := e.(app.JournalEnded); ended {
		c.reload()
	}
}

func (c *journalController) reload() {
	if screen, ok := c.w.View().(*journalview.Screen); ok {
		screen.Show("")
	}
}

// open goes to the Journals tab, and there to the active pane's journal if it keeps one.
func (c *journalController) open() {
	id := ""
	if p := c.w.ActivePane(); p != nil {
		if recorder := p.Journal.Load(); recorder != nil {
			id = recorder.ID
		}
	}
	view := c.w.OpenScreen("Journals", func() window.Screen {
		return window.Screen{View: journalview.New(c.w.Env(), c.openRun), Shown: c.reload}
	})
	view.(*journalview.Screen).Show(id)
}

func (c *journalController) openRun(id string) {
	c.chats.openStored(nil, func(store chat.Store) (*chat.Chat, error) { return store.OpenCopy(id) })
}

// withJournal returns task with an Emit that also records the run in the pane's journal, if the pane is being recorded at that time.
func withJournal(p *pane.Pane, task agent.Task) agent.Task {
	emit := task.Emit
	task.Emit = func(e event.Event) {
		if recorder := p.Journal.Load(); recorder != nil && task.Kind != event.Writing {
			recorder.Note(e)
		}
		if emit != nil {
			emit(e)
		}
	}
	return task
}
