package tool

import (
	"context"
	"errors"
	"path"
	"strings"

	"hearth/agentcore/internal/shellword"
)

// Read, Search and List write a command and run that. So they work on any host,
// and pass the same gate, sandbox and check for secret files as the model's own.
// They need only the system's programs, and none of the user's variables.

// typed prepares such a command. explain may improve on the result of one that ended by itself.
func (s *Shell) typed(ctx context.Context, line, purpose string, explain func(result *Result, room int)) *Action {
	c := s.judge(ctx, command{exact: line, typed: true, wait: packagesWait}, purpose)
	action := s.action(c)
	action.Run = func(ctx context.Context, room int) (Result, error) {
		result, err := s.execute(ctx, c)
		if err == nil {
			explain(&result, room)
		}
		return result, err
	}
	return action
}

// pathWord returns a path as one word of a command, which no program mistakes for a flag.
func (s *Shell) pathWord(name string) (string, error) {
	if strings.ContainsAny(name, "\x00\n") {
		return "", errors.New("the path holds a line break or a NUL")
	}
	if rest, ok := strings.CutPrefix(name+"/", "~/"); ok && s.Place.Home != "" {
		name = path.Join(s.Place.Home, rest)
	}
	switch {
	case name == "":
		name = "."
	case strings.ContainsAny(name[:1], "-!("):
		name = "./" + name
	}
	return shellword.Quote(name), nil
}

func countLines(s string) int {
	if s == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(s, "\n"), "\n") + 1
}
