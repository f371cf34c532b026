package app

import "hearth/store"

// Event is a notification for a window.
type Event interface{ isEvent() }

// The events for all windows.
type (
	// SettingsChanged says that [App.Settings] has new content.
	SettingsChanged struct{}
	// ModelsChanged says that profiles, roles or models have changed.
	ModelsChanged struct{}
	// ModelUsed says that a run has begun or ended, which may have started a model or found it broken.
	ModelUsed struct{}
	// LedgerChanged says that data has left this computer, or that a new day may have begun.
	LedgerChanged struct{}
	// JournalEnded says that the recording of a pane is complete.
	JournalEnded struct{}
)

// The events for one window, which shows them to the user.
type (
	// Problem is an error.
	Problem struct{ Err error }
	// Notice is a short text.
	Notice struct{ Text string }
	// Remark is a short text for the status bar, where it cannot cover a card.
	Remark struct{ Text string }
	// RecordDamaged names an unreadable record that a list had to leave out.
	RecordDamaged struct{ Record *store.UnreadableError }
	// JobNeedsAttention is a notification from a scheduled job. The window calls Seen if the user is looking at it.
	JobNeedsAttention struct {
		Title, Text string
		Seen        func()
	}
)

func (SettingsChanged) isEvent()   {}
func (ModelsChanged) isEvent()     {}
func (ModelUsed) isEvent()         {}
func (LedgerChanged) isEvent()     {}
func (JournalEnded) isEvent()      {}
func (Problem) isEvent()           {}
func (Notice) isEvent()            {}
func (Remark) isEvent()            {}
func (RecordDamaged) isEvent()     {}
func (JobNeedsAttention) isEvent() {}

// Broadcast sends an event to all windows.
func (a *App) Broadcast(e Event) {
	for _, w := range a.Windows() {
		w.Handle(e)
	}
}

// TellFront sends an event to the window that had the focus last.
func (a *App) TellFront(e Event) {
	if len(a.windows) > 0 {
		a.windows[len(a.windows)-1].Handle(e)
	}
}

// Report shows an error in the window in front, unless it is nil.
func (a *App) Report(err error) {
	if err != nil {
		a.TellFront(Problem{err})
	}
}

// reportSoon is [App.Report] for any goroutine.
func (a *App) reportSoon(err error) { a.post(func() { a.Report(err) }) }

// reportDamage is safe from any goroutine.
func (a *App) reportDamage(record *store.UnreadableError) {
	a.post(func() { a.TellFront(RecordDamaged{record}) })
}
