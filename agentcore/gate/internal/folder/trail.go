// Package folder finds out whether a folder could make a read-only command run a program of the folder's choosing.
//
// While the gate walks a command, a [Trail] records which programs start in which folders. [Inspect] then reads the
// configuration that those programs would read, on the machine where the command is to run.
package folder

import (
	"slices"
)

// maxRoutes bounds the folders that are inspected for one call. Each cd doubles them.
const maxRoutes = 64

// A route is the operands of successive cd commands, as shell words. The empty route is the starting folder.
type route []string

// Call is one start of a program.
type Call struct {
	Program string
	// Subcommand is the first operand of git, or "compose" for docker compose.
	Subcommand string
	// Options are those of git's options that choose the repository, as shell words.
	Options []string
	// Files are the configuration files that the arguments name.
	Files []string
	// Unknown says that the configuration is only known at run time.
	Unknown bool

	routes []route
}

// Trail follows the working folder through a command. Any cd may fail or be skipped, so it keeps every
// folder that the shell could be in. The zero value is in the starting folder.
type Trail struct {
	moves []route // without the empty route
	lost  bool
	calls []Call
}

// Enter records a cd to a shell word.
func (t *Trail) Enter(word string) {
	if t.lost || 2*len(t.moves) >= maxRoutes {
		t.Lose()
		return
	}
	for _, from := range t.routes() {
		t.moves = append(t.moves, slices.Concat(from, route{word}))
	}
}

// Lose records a move to a folder that is only known at run time.
func (t *Trail) Lose() { t.lost = true }

// Start records a call, if its program reads configuration from the working folder.
func (t *Trail) Start(call Call) {
	if !readsFolder(call) {
		return
	}
	call.routes = t.routes()
	call.Unknown = call.Unknown || t.lost
	t.calls = append(t.calls, call)
}

// Subshell runs walk, and then discards its folder changes.
func (t *Trail) Subshell(walk func()) {
	moves, lost := slices.Clone(t.moves), t.lost
	walk()
	t.moves, t.lost = moves, lost
}

// Repeat runs walk for the body of a loop that runs an unknown number of times. If the body changes folder, the folder of
// later iterations is unknown.
func (t *Trail) Repeat(walk func()) {
	moves, calls := len(t.moves), len(t.calls)
	walk()
	if len(t.moves) == moves && !t.lost {
		return
	}
	t.Lose()
	for i := calls; i < len(t.calls); i++ {
		t.calls[i].Unknown = true
	}
}

func (t *Trail) routes() []route { return append([]route{nil}, t.moves...) }
