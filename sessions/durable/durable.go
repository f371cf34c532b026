// Package durable keeps a shell alive on a host while no client is connected, and delivers each byte of its output once.
//
// Each session has a tmux server of its own, which holds the processes, passes keys and carries the terminal's size.
// The output does not pass through tmux, which would drop pictures and marks, and answer queries in Hearth's place.
// It goes from script(1) into a log in the host's memory, and on to the client. The client counts the bytes, and after
// a lost link asks for the log from there on. See keep.sh for the processes, and attach.sh for how a client joins.
//
// Keys are never sent again. One that was on its way when the link dropped may be lost.
package durable

import (
	"context"
	"crypto/rand"
	_ "embed" // for the scripts
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"hearth/internal/text"
	"hearth/sessions/runner"
	"hearth/sessions/ssh"
)

// Errors that callers can act on.
var (
	ErrUnsupported = errors.New("the host cannot keep a session")
	ErrGone        = errors.New("the session has ended on the host")
	ErrTaken       = errors.New("the session is attached somewhere else")
)

var (
	//go:embed keep.sh
	keepScript string
	//go:embed create.sh
	createScript string
	//go:embed attach.sh
	attachScript string
	//go:embed list.sh
	listScript string
)

const (
	// LogSize is the least amount of the latest output that a host keeps, in bytes.
	LogSize = 8 << 20
	// silenceLimit is how long a client may send no heartbeat. After that, the programs no longer wait for it to read.
	silenceLimit = 15 * time.Second
	heartbeat    = 4 * time.Second
	idLength     = 16
)

// tmuxConfig has every key count as a heartbeat and do nothing else, since the shell's input comes another way.
var tmuxConfig = fmt.Sprintf(`set -g status off
set -g prefix None
set -g history-limit 0
set -g assume-paste-time 0
set -g lock-after-time %d
bind -n Any set -g @heartbeat 1
`, int(silenceLimit.Seconds()))

// prelude is the start of every script. They set $dir to the folder of a session.
const prelude = `base=${TMUX_TMPDIR:-/tmp}/hearth-sessions-$(id -u)
is_private() { [ -O "$base" ] && [ ! -L "$base" ] && chmod 700 "$base"; }
session() { tmux -S "$dir/tmux" "$@"; }
refuse() { echo "hearth-refused $*"; exit; }
`

// Session is a client's side of one session. It belongs to one goroutine, apart from ID and MarkCleared.
type Session struct {
	ID string

	start  *Start // until the host is known to have the session
	owner  string // identifies this client
	claim  bool   // the next attach takes the session from any other client
	offset int64  // of the next byte to show; negative if it is not known
}

// Start describes the program that a new session runs.
type Start struct {
	// Files is a script that fills the folder $stage. The session runs the sh script "start" in there.
	Files string
	// Token is kept on the host, for whoever attaches.
	Token string
	Term  string
}

// New returns a session that its first Attach starts.
func New(start Start) *Session {
	s := Existing(strings.ToLower(rand.Text()[:idLength]))
	s.start = &start
	return s
}

// Existing returns a session that an earlier client has started.
func Existing(id string) *Session {
	return &Session{ID: id, owner: rand.Text(), claim: true, offset: -1}
}

// IsID reports whether text can name a session.
func IsID(text string) bool {
	return len(text) == idLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// Claim makes the next Attach take the session back from another client.
func (s *Session) Claim() { s.claim = true }

// MarkCleared notes in the log that the user has cleared the scrollback, for the clients that read it from the start.
func (s *Session) MarkCleared(ctx context.Context, conn *ssh.Conn) error {
	line := fmt.Sprintf(`%[1]sis_private && [ -p "$base/%[2]s/out" ] && printf %[3]s %[4]c 0 >"$base/%[2]s/out"`,
		prelude, s.ID, runner.Quote(markerFormat(s.ID)), cleared)
	_, err := conn.Runner().Run(ctx, runner.Command{Line: line, Limit: silenceLimit}, &runner.Head{})
	return err
}

// Info describes a session of a host.
type Info struct {
	ID string `json:"id"`
	// Attached says that some client shows it.
	Attached bool      `json:"attached"`
	Started  time.Time `json:"started"`
	// Program is the foreground program, and Dir is the shell's folder.
	Program string `json:"program"`
	Dir     string `json:"dir"`
}

// List returns the sessions of the account.
func List(ctx context.Context, conn *ssh.Conn) (all []Info, _ error) {
	output := &runner.Head{Room: 1 << 20}
	if _, err := conn.Runner().Run(ctx, runner.Command{Line: prelude + listScript, Limit: time.Minute}, output); err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(output.Data)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 5)
		if len(fields) < 5 || !IsID(fields[0]) {
			continue
		}
		started, _ := strconv.ParseInt(fields[2], 10, 64) // zero stands for unknown
		all = append(all, Info{fields[0], fields[1] != "0", time.Unix(started, 0), text.Line(fields[3]), text.Line(fields[4])})
	}
	return all, nil
}

// End hangs up on a session's programs. It fails with ErrGone if there is no such session.
func End(ctx context.Context, conn *ssh.Conn, id string) error { return endIf(ctx, conn, id, "true") }

// End is like the function End, but leaves a session alone that another client has taken.
func (s *Session) End(ctx context.Context, conn *ssh.Conn) error {
	return endIf(ctx, conn, s.ID, `{ [ ! -e "$dir/owner" ] || [ "$(cat "$dir/owner")" = `+s.owner+` ]; }`)
}

func endIf(ctx context.Context, conn *ssh.Conn, id, condition string) error {
	if !IsID(id) {
		return ErrGone
	}
	line := prelude + "dir=$base/" + id + "; is_private && " + condition + " && session kill-server"
	status, err := conn.Runner().Run(ctx, runner.Command{Line: line, Limit: time.Minute}, &runner.Head{})
	if err == nil && status != 0 {
		return ErrGone
	}
	return err
}
