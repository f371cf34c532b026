package sudo

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"

	"hearth/internal/replace"
	"hearth/sessions/runner"
)

const (
	statusMissing = 66
	readScript    = `[ -e "$1" ] || exit 66; [ -f "$1" ] || { echo "it is not a regular file"; exit 1; }; echo "$3"; head -c "$2" <"$1"`
)

// AsRoot is a Runner that does everything through sudo. If that needs a password, r comes from WithPassword.
func AsRoot(r runner.Commander) runner.Runner { return root{r} }

type root struct{ inner runner.Commander }

func script(text string, args ...string) string {
	line := "LC_ALL=C sudo -n sh -c " + runner.Quote(text) + " sh"
	for _, arg := range args {
		line += " " + runner.Quote(arg)
	}
	return line
}

func (r root) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	c.Line = script(c.Line)
	return r.inner.Run(ctx, c, output)
}

func (r root) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	mark := rand.Text() // sudo may print warnings before the content
	output := &bounded{room: limit + 64<<10}
	line := script(readScript, path, fmt.Sprint(limit+1), mark)
	status, err := r.inner.Run(ctx, runner.Command{Line: line, Dir: "/", Limit: 4 * patience, SystemOnly: true}, output)
	said, data, found := bytes.Cut(output.data, []byte(mark+"\n"))
	switch {
	case err != nil:
		return nil, err
	case status == statusMissing:
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case status != 0 || !found:
		return nil, fmt.Errorf("%s cannot be read with sudo: %.300s", path, bytes.TrimSpace(said))
	case int64(len(data)) > limit:
		return nil, fmt.Errorf("%s: %w", path, runner.ErrTooLarge)
	}
	return data, nil
}

func (r root) WriteFile(ctx context.Context, path string, data []byte, seen replace.Seen) error {
	return explainWrite(path, replace.Edit(ctx, r.shell(ctx), path, data, seen))
}

func (r root) RemoveFile(ctx context.Context, path string, seen replace.Seen) error {
	return explainWrite(path, replace.Remove(ctx, r.shell(ctx), path, seen))
}

// shell outlasts a cancel, so that a write can still clean up after itself.
func (r root) shell(ctx context.Context) replace.Shell {
	return func(text, input string, output io.Writer) (int, error) {
		return r.Run(context.WithoutCancel(ctx), runner.Command{Line: text, Dir: "/", Limit: 4 * patience, Input: input, SystemOnly: true}, output)
	}
}

func explainWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s cannot be written with sudo: %w", path, err)
}

// writableScript fails where the user could not replace the file and keep its owner and group.
const writableScript = `folder=${file%/*}/
if [ -e "$file" ]; then
	file=$(readlink -f -- "$file" || printf %s "$file")
	[ -w "$file" ] && [ -O "$file" ] && [ -w "${file%/*}/" ] && group=$(ls -ldn -- "$file" | awk '{print $4; exit}') &&
		case " $(id -G) " in *" $group "*) ;; *) [ -g "${file%/*}/" ] ;; esac
else
	while [ ! -e "$folder" ] && [ "$folder" != / ]; do folder=${folder%/*/}/; done
	[ -w "$folder" ]
fi`

// Needed reports whether writing the file at an absolute path takes sudo.
func Needed(ctx context.Context, r runner.Commander, path string) (bool, error) {
	_, status, err := capture(ctx, r, runner.Command{Line: "file=" + runner.Quote(path) + "\n" + writableScript})
	return status != 0, err
}
