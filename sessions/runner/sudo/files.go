package sudo

import (
	"context"
	"io"

	"hearth/sessions/runner"
)

// AsRoot is a Runner that does everything through sudo. If that needs a password, r comes from WithPassword.
func AsRoot(r runner.Commander) runner.Runner { return runner.OverShell(root{r}, "with sudo") }

type root struct{ inner runner.Commander }

func (r root) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	c.Line = "LC_ALL=C sudo -n sh -c " + runner.Quote(c.Line) + " sh"
	return r.inner.Run(ctx, c, output)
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
