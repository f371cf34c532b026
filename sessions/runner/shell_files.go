package runner

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"time"

	"hearth/internal/replace"
)

const (
	fileLimit     = 2 * time.Minute
	statusMissing = 66
	readScript    = `[ -e "$1" ] || exit 66; [ -f "$1" ] || { echo "it is not a regular file"; exit 1; }; echo "$3"; head -c "$2" <"$1"`
)

// OverShell is a Runner that reads and writes files by running commands. how is appended to its error messages, as in
// "with sudo".
func OverShell(c Commander, how string) Runner { return shellFiles{c, how} }

type shellFiles struct {
	Commander
	how string
}

func (s shellFiles) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	mark := rand.Text() // warnings may come before the content
	output := &Head{Room: limit + 64<<10}
	line := fmt.Sprintf("set -- %s %d %s; %s", Quote(path), limit+1, mark, readScript)
	status, err := s.Run(ctx, Command{Line: line, Dir: "/", Limit: fileLimit, SystemOnly: true}, output)
	said, data, found := bytes.Cut(output.Data, []byte(mark+"\n"))
	switch {
	case err != nil:
		return nil, err
	case status == statusMissing:
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case status != 0 || !found:
		return nil, fmt.Errorf("%s cannot be read %s: %.300s", path, s.how, bytes.TrimSpace(said))
	case int64(len(data)) > limit:
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	return data, nil
}

func (s shellFiles) WriteFile(ctx context.Context, path string, data []byte, expected replace.Precondition) error {
	return s.explainWrite(path, replace.Edit(ctx, s.shell(ctx), path, data, expected))
}

func (s shellFiles) RemoveFile(ctx context.Context, path string, expected replace.Precondition) error {
	return s.explainWrite(path, replace.Remove(ctx, s.shell(ctx), path, expected))
}

// shell ignores cancellation, so that a write can still clean up after itself.
func (s shellFiles) shell(ctx context.Context) replace.Shell {
	return func(script, input string, output io.Writer) (int, error) {
		return s.Run(context.WithoutCancel(ctx), Command{Line: script, Dir: "/", Limit: fileLimit, Input: input, SystemOnly: true}, output)
	}
}

func (s shellFiles) explainWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s cannot be written %s: %w", path, s.how, err)
}

// Head keeps the first Room bytes that are written to it.
type Head struct {
	Data []byte
	Room int64
}

func (h *Head) Write(p []byte) (int, error) {
	n := min(int64(len(p)), h.Room)
	h.Data, h.Room = append(h.Data, p[:n]...), h.Room-n
	return len(p), nil
}
