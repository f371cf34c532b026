package vt

// EventKind says what a program asked of the world outside the grid.
type EventKind uint8

// The kinds of event, and what Text and Number hold for each.
const (
	Bell             EventKind = iota
	TitleChanged               // see Terminal.Title
	Resized                    // the program changed the grid's size
	CopyRequested              // Text goes to the selection that Number names: 'c' or 'p'
	PasteRequested             // the program wants selection Number; see ClipboardReply
	Notified                   // Text is a message for the desktop
	DirectoryChanged           // Text is a file: URL
	PromptShown
	CommandStarted // Number is the ID of its Command
	CommandEnded   // Number is the exit status
	ShellMessage   // Text came in Hearth's own OSC; anything could have printed it
)

// Event is one such request.
type Event struct {
	Kind   EventKind
	Text   string
	Number int
}

// maxEvents bounds the events of one Write; a flood loses the later ones.
const maxEvents = 256

func (t *Terminal) emit(e Event) {
	if n := len(t.events); n < maxEvents && (n == 0 || t.events[n-1] != e) {
		t.events = append(t.events, e)
	}
}

// TakeEvents returns the events since the last call.
func (t *Terminal) TakeEvents() []Event {
	events := t.events
	t.events = nil
	return events
}
