package foreground

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hearth/sessions/runner"
)

// View is a multiplexer's report on its active pane.
type View struct {
	// Text is the pane's lines up to the cursor's, and Width its columns. Both are zero if the multiplexer does not
	// report them.
	Text  string
	Width int
	// TakesKeys says that what is typed would not reach this pane, as in copy mode, and SharesKeys that it reaches others too.
	TakesKeys, SharesKeys bool
}

// Around returns the view of a pane inside v's. Either may be nil.
func (v *View) Around(inner *View) *View {
	if v == nil {
		return inner
	}
	if inner == nil {
		return v
	}
	return &View{
		Text:       inner.Text,
		Width:      inner.Width,
		TakesKeys:  v.TakesKeys || inner.TakesKeys,
		SharesKeys: v.SharesKeys || inner.SharesKeys,
	}
}

// multiplexer returns the first process of the pane that a client shows.
type multiplexer func(ctx context.Context, t *table, client *Process) (*Process, *View, error)

func multiplexerOf(p *Process) multiplexer {
	if len(p.Argv) == 0 || p.terminal == "0" {
		return nil
	}
	switch path.Base(p.Argv[0]) {
	case "tmux":
		return tmuxPane
	case "screen":
		return screenWindow
	}
	return nil
}

// sameProgram is the start of a command line that runs a client's own program, because the version must match its server's.
func sameProgram(client *Process) string {
	program := client.executable
	if program == "" || strings.HasSuffix(program, " (deleted)") {
		program = client.Argv[0]
	}
	if client.Dir == "" {
		return runner.Quote(program)
	}
	return "cd " + runner.Quote(client.Dir) + " 2>/dev/null; " + runner.Quote(program)
}

// tmuxSocket returns the options of a client that choose its server.
func tmuxSocket(args []string) (options string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		word := args[0]
		args = args[1:]
		at := strings.IndexAny(word, "cfLST")
		if at < 0 {
			continue
		}
		value := word[at+1:]
		if value == "" && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		if word[at] == 'L' || word[at] == 'S' {
			options += " -" + string(word[at]) + " " + runner.Quote(value)
		}
	}
	return options
}

// scrollbackRows is how much of a pane's history is read, to find the last command's output.
const scrollbackRows = 1000

func tmuxPane(ctx context.Context, t *table, client *Process) (*Process, *View, error) {
	const script = `ask() { %s "$@"; }
ask list-clients -F '#{client_pid} #{pane_id} #{cursor_y} #{pane_pid} #{pane_width} #{pane_in_mode}:#{pane_synchronized}' |
while read -r client pane row rest; do
	[ "$client" = %d ] && echo "$rest" && ask capture-pane -p -J -t "$pane" -S -%d -E "$row"
done`
	program := sameProgram(client) + " -u" + tmuxSocket(client.Argv[1:])
	output, err := capture(ctx, t.machine, runner.Command{Line: fmt.Sprintf(script, program, client.PID, scrollbackRows), Env: client.Env})
	if err != nil {
		return nil, nil, err
	}
	first, lines, _ := strings.Cut(output, "\n")
	view, pid, busy := &View{Text: strings.TrimSuffix(lines, "\n")}, 0, ""
	if _, err := fmt.Sscan(first, &pid, &view.Width, &busy); err != nil || t.byID[pid] == nil {
		return nil, nil, OpaqueError{"tmux"}
	}
	inMode, synchronized, _ := strings.Cut(busy, ":")
	view.TakesKeys, view.SharesKeys = inMode != "0", synchronized == "1"
	return t.byID[pid], view, nil
}

var attachedScreen = regexp.MustCompile(`(?m)^\s+(\d+)\.(\S+).*\((?:Multi, a|A)ttached\)`)

func screenWindow(ctx context.Context, t *table, client *Process) (*Process, *View, error) {
	listing, err := capture(ctx, t.machine, runner.Command{Line: sameProgram(client) + " -ls", Env: client.Env})
	if err != nil {
		return nil, nil, err
	}
	server := t.screenServer(ctx, client, attachedScreen.FindAllStringSubmatch(listing, -1))
	if server == nil {
		return nil, nil, OpaqueError{"screen"}
	}
	// The @ keeps the answer off the user's screen.
	query := fmt.Sprintf("%s -S %d -Q @number", sameProgram(client), server.PID)
	answer, err := capture(ctx, t.machine, runner.Command{Line: query, Env: client.Env})
	windows := slices.DeleteFunc(t.children(server), func(p *Process) bool { return p.terminal == "0" })
	if err == nil {
		err = t.describe(ctx, windows)
	}
	if err != nil {
		return nil, nil, err
	}
	number, _, _ := strings.Cut(answer, " ")
	for _, window := range windows {
		if len(windows) == 1 || window.Env.Get("WINDOW") == number && number != "" {
			return window, &View{}, nil
		}
	}
	return nil, nil, OpaqueError{"screen"}
}

// screenServer picks the client's session: the only one, the one that it started or named, or the one that holds its terminal open.
func (t *table) screenServer(ctx context.Context, client *Process, sessions [][]string) *Process {
	const holds = `t=$(readlink /proc/%d/fd/0) && for f in /proc/%d/fd/*; do [ "$(readlink "$f")" = "$t" ] && echo held; done`
	for _, session := range sessions {
		pid, _ := strconv.Atoi(session[1])
		server := t.byID[pid]
		if server == nil {
			continue
		}
		named := slices.ContainsFunc(client.Argv[1:], func(word string) bool {
			return word == session[1] || word == session[2] || word == session[1]+"."+session[2]
		})
		if len(sessions) == 1 || server.parent == client.PID || named {
			return server
		}
		if said, _ := capture(ctx, t.machine, runner.Command{Line: fmt.Sprintf(holds, client.PID, pid)}); strings.HasPrefix(said, "held") {
			return server
		}
	}
	return nil
}
