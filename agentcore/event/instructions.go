package event

// InstructionsFound asks whether the model may take an AGENTS.md as the user's instructions.
type InstructionsFound struct {
	// Name is the file's path, with its host.
	Name string `json:"name"`
	// Changed says that the user has decided about an earlier content.
	Changed bool `json:"changed,omitempty"`
	// Text is not stored, since the user may refuse it.
	Text string `json:"-"`
}

// FileChoice answers InstructionsFound. Any other value means FileLater.
type FileChoice string

// The choices. The first two hold until the file changes.
const (
	UseFile    FileChoice = "use"
	RefuseFile FileChoice = "refuse"
	FileLater  FileChoice = "later" // it is not sent, and the next conversation asks again
)

// InstructionsAnswered follows InstructionsFound.
type InstructionsAnswered struct {
	Name   string     `json:"name"`
	Choice FileChoice `json:"choice"`
}

// Type implements Event.
func (InstructionsFound) Type() string { return "instructions_found" }

// Type implements Event.
func (InstructionsAnswered) Type() string { return "instructions_answered" }

var fileTitles = map[FileChoice]string{UseFile: "Approved the file", RefuseFile: "Declined the file", FileLater: "Left out for now"}
