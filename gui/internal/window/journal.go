package window

import (
	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/agentcore/journal"
	"hearth/gui/internal/journalview"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

func (p *pane) startJournal() {
	w := p.w
	title := p.name()
	if p.session.Host() == "" && p.tab.name == "" {
		title = "This computer · " + title // which may be just ~
	}
	recorder, err := journal.Shelf{Core: w.core}.Record(p.session, title, w.config.Journal)
	if err != nil {
		w.showError(err)
		return
	}
	p.journal.Store(recorder)
	w.ending.Go(func() {
		err := recorder.Wait()
		p.journal.CompareAndSwap(recorder, nil)
		w.post(func(layout.Context) {
			if err != nil {
				w.showError(err)
			}
			w.reloadJournals()
		})
	})
}

func (p *pane) stopJournal() {
	if recorder := p.journal.Swap(nil); recorder != nil {
		recorder.Stop()
	}
}

// journalled has a task's run get a card in whichever journal the pane keeps at the time.
func (p *pane) journalled(task agent.Task) agent.Task {
	emit := task.Emit
	task.Emit = func(e event.Event) {
		if recorder := p.journal.Load(); recorder != nil && task.Kind != event.Writing {
			recorder.Note(e)
		}
		if emit != nil {
			emit(e)
		}
	}
	return task
}

// layoutJournalMark draws over the terminal's corner while it is recorded.
func (p *pane) layoutJournalMark(gtx layout.Context) {
	if p.journal.Load() == nil {
		return
	}
	ui := p.w.ui
	gtx.Constraints.Min = gtx.Constraints.Max
	layout.NE.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return widget.Pad(4*theme.Step, 2*theme.Step).Layout(gtx, ui.Chip("● Journal", ui.Error))
	})
}

// journalMenu is the journal's part of a pane's context menu.
func (p *pane) journalMenu() string {
	if p.journal.Load() == nil {
		return "journal_start"
	}
	return "journal_stop"
}

func (w *Window) reloadJournals() {
	if w.current == nil {
		return
	}
	if screen, ok := w.current.page.(*journalview.Screen); ok {
		screen.Show("")
	}
}

func (w *Window) openJournals() {
	id := ""
	if p := w.activePane(); p != nil {
		if recorder := p.journal.Load(); recorder != nil {
			id = recorder.ID
		}
	}
	w.openScreen("Journals", func() screen {
		return journalview.New(w.pageEnv(), func(run string) {
			w.openChat(nil, func(book chat.Book) (*chat.Chat, error) { return book.OpenCopy(run) })
		})
	})
	w.current.page.(*journalview.Screen).Show(id)
}

func (w *Window) journalActions() []action {
	return []action{
		{"journal_start", "Start a journal", "", w.needs("This pane keeps one already", func(p *pane) bool { return p.journal.Load() == nil }),
			plain(func() { w.activePane().startJournal() })},
		{"journal_stop", "Stop the journal", "", w.needs("This pane keeps none", func(p *pane) bool { return p.journal.Load() != nil }),
			plain(func() { w.activePane().stopJournal() })},
		{"journals", "Journals", "", nil, plain(w.openJournals)},
	}
}
