package replace

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// shellQueue runs the scripts of concurrent callers together in one session. A server allows only a few sessions at
// once, and each costs several round trips.
type shellQueue struct {
	shell Shell

	mu      sync.Mutex
	waiting []*queuedScript

	running sync.Mutex // guards the field below, and the results of the scripts
	broken  bool       // the account has no shell
}

type queuedScript struct {
	text            string
	done, succeeded bool
}

// succeeds runs a script in which $gnu is true or false, by the kind of cp that the host has.
func (q *shellQueue) succeeds(script, first, second string) bool {
	mine := &queuedScript{text: withArguments(script, operand(first), operand(second))}
	q.mu.Lock()
	q.waiting = append(q.waiting, mine)
	q.mu.Unlock()

	q.running.Lock()
	defer q.running.Unlock()
	if !mine.done {
		q.runWaiting()
	}
	return mine.succeeded
}

func (q *shellQueue) runWaiting() {
	q.mu.Lock()
	batch := q.waiting
	q.waiting = nil
	q.mu.Unlock()

	var text strings.Builder
	text.WriteString("if " + haveGNUCopy + "; then gnu=true; else gnu=false; fi\n")
	for i, script := range batch {
		fmt.Fprintf(&text, "if (%s) </dev/null >/dev/null 2>&1; then echo %d; fi\n", script.text, i)
	}
	printed := ""
	if !q.broken {
		// The script is sent on stdin, because a command line has a limit on its length.
		var err error
		printed, err = q.shell.run("exec sh", text.String())
		q.broken = err != nil
	}
	succeeded := strings.Fields(printed)
	for i, script := range batch {
		script.done = true
		script.succeeded = slices.Contains(succeeded, fmt.Sprint(i))
	}
}
