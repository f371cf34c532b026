// Package tty runs a local program on a pseudo-terminal.
package tty

// Size is a terminal's size in cells and in pixels.
type Size struct{ Cols, Rows, Width, Height int }

// Job is the foreground process group of a terminal, with the terminal modes that it has set.
type Job struct {
	ID                 int
	Leader             bool // it is the program that the terminal started
	ReadsLines, Echoes bool
}

// OtherUser reports whether the job runs as someone else, as after su.
func (j Job) OtherUser() bool { return otherUser(j.ID) }

// Argv is the command line of the job's first process; nil if unknown.
func (j Job) Argv() []string { return argvOf(j.ID) }

// Directory is the working directory of the foreground job, or else of the
// program itself; "" where the system does not tell.
func (p *Process) Directory() string {
	if dir := directoryOf(p.Foreground().ID); dir != "" {
		return dir
	}
	return directoryOf(p.leader())
}

// PID is the id of the program that the terminal started.
func (p *Process) PID() int { return p.leader() }
