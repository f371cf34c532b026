package event

import "hearth/agentcore/gate"

// Approval is the question before a step that needs one. It lists all that the step would do, in order.
type Approval struct {
	User     string    `json:"user"`
	Host     string    `json:"host"`
	Summary  string    `json:"summary"`
	Edits    []Edit    `json:"edits"`
	Commands []Command `json:"commands"`
	Calls    []Call    `json:"calls,omitempty"`
	// Place is as Probed.Place.
	Place string `json:"place,omitempty"`
	// Remote says that the run works on a host.
	Remote bool `json:"remote,omitempty"`
	// Color is the host's colour, if it has one. NotWholeRun, if set, says why AllowRun counts only as AllowOnce on this host.
	Color       string `json:"color,omitempty"`
	NotWholeRun string `json:"not_whole_run,omitempty"`
}

// Answered follows an Approval that the user has answered.
type Answered struct {
	Choice Choice `json:"choice"`
	Reason string `json:"reason,omitempty"`
}

// Choice is the user's answer to an Approval. Any other value declines.
type Choice string

// The choices.
const (
	AllowOnce Choice = "once" // all that the Approval lists
	AllowNext Choice = "next" // only its first action; the rest is asked about again
	AllowRun  Choice = "run"  // this step and all later ones of the run
	// These two act as AllowOnce, and also remember the Rememberable commands: for the run's folder, or for its whole host.
	AllowHere   Choice = "here"
	AllowOnHost Choice = "host"
	AllowTool   Choice = "tool" // AllowOnce, and always allow the Rememberable tools, everywhere
	Revise      Choice = "edit" // the user's commands replace the model's, are gated, and are asked about again
	Decline     Choice = "decline"
)

// Choices lists them all.
var Choices = []Choice{AllowOnce, AllowNext, AllowRun, AllowHere, AllowOnHost, AllowTool, Revise, Decline}

// ReadOnlyReason starts the reason for an action that a read-only run leaves out.
const ReadOnlyReason = "this run is read-only"

// Command is a command that the model proposed. ID counts from 1 through the run.
type Command struct {
	ID       int          `json:"id"`
	Line     string       `json:"command"`
	Purpose  string       `json:"purpose"`
	Verdict  gate.Verdict `json:"verdict"`
	Category Category     `json:"category"`
	Targets  []Target     `json:"targets,omitempty"`
	// Undo is empty for a command that only reads. UndoLimit says what cannot be undone, or why nothing can.
	Undo      Undo   `json:"undo,omitempty"`
	UndoLimit string `json:"undo_limit,omitempty"`
	// Remembered is the stored rule that lets the command run unasked, if any. Rememberable is a rule that would do so.
	Remembered   string `json:"remembered,omitempty"`
	Rememberable string `json:"rememberable,omitempty"`
}

// Undo says how much of a command can be undone.
type Undo string

// The degrees.
const (
	UndoNone Undo = "none"
	UndoPart Undo = "part"
	UndoAll  Undo = "all"
)

// UndoNote describes Undo for the user, or is empty.
func (c Command) UndoNote() string {
	switch {
	case c.Undo == UndoAll:
		return "can be undone"
	case c.Undo == UndoPart:
		return "can be undone in part: " + c.UndoLimit
	case c.Undo == UndoNone && c.UndoLimit != "":
		return "cannot be undone: " + c.UndoLimit
	case c.Undo == UndoNone:
		return "cannot be undone"
	}
	return ""
}

// CommandChanged follows the end of a command whose files were saved for undo, if any of them changed.
type CommandChanged struct {
	ID    int    `json:"id"`
	Files []Edit `json:"files"`
}

// Category groups commands by subject, and decides their icon.
type Category string

// The categories.
const (
	CategoryRead      Category = "read"
	CategoryWrite     Category = "write"
	CategoryDirectory Category = "directory"
	CategoryPackages  Category = "packages"
	CategoryService   Category = "service"
	CategoryNetwork   Category = "network"
	CategoryInspect   Category = "inspect" // any other that only reads
	CategoryExecute   Category = "execute" // all the rest
)

// Edit is the change to one file.
type Edit struct {
	Path    string     `json:"path"`
	Creates bool       `json:"creates"`
	Diff    []DiffLine `json:"diff"`
	Sudo    bool       `json:"sudo,omitempty"` // the file is written with sudo
}

// DiffLine is a row of a diff. Number is its line in the old file, or for an added line in the new one.
type DiffLine struct {
	Kind   DiffKind `json:"kind"`
	Number int      `json:"number,omitempty"`
	Text   string   `json:"text"`
}

// DiffKind says what a DiffLine shows.
type DiffKind string

// The kinds of row. A note has no number, and stands for lines left out or a missing final newline.
const (
	DiffSame    DiffKind = "same"
	DiffRemoved DiffKind = "removed"
	DiffAdded   DiffKind = "added"
	DiffNote    DiffKind = "note"
)

// Edited says that a file was written, or with Error why not.
type Edited struct {
	Edit
	Error string `json:"error,omitempty"`
}

// CommandSkipped says why a command does not run.
type CommandSkipped struct {
	Command
	Reason string `json:"reason"`
}

// CommandStarted is followed by any Output, and then by CommandEnded. Other events come between only if it becomes a job.
type CommandStarted struct {
	Command
	Sandboxed bool `json:"sandboxed,omitempty"`
}

// Output is the next piece of what a running command prints. Pieces are
// limited in size and rate; Skipped counts the bytes dropped before this one.
type Output struct {
	ID      int    `json:"id"`
	Text    string `json:"text"`
	Skipped int64  `json:"skipped,omitempty"`
}

// CommandEnded holds the start and the end of all that a command printed.
// If it did not end by itself, Error says why and Exit is -1.
type CommandEnded struct {
	ID      int     `json:"id"`
	Exit    int     `json:"exit"`
	Seconds float64 `json:"seconds"`
	Output  string  `json:"output"`
	Error   string  `json:"error,omitempty"`
}
