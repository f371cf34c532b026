package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/ask"
	"hearth/internal/sanitize"
	"hearth/sessions/files"
)

func (a *app) copyCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use:   "copy SOURCE… TARGET",
		Short: "Copy files and folders to or from a host",
		Long: "Copy files and folders to or from a host. Write HOST:PATH on one side; a relative\n" +
			"PATH starts in the home folder there. If TARGET is a folder, the sources go into it.",
		Example: "  hearth copy site.tar web-1:/srv\n  hearth copy web-1:/var/log/nginx .",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := a.copyFiles(cmd, args, replace)
			if err == context.Canceled { //nolint:errorlint // wrapped, it has more to say
				return errors.New("cancelled; files that were complete stay")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "replace files that exist, and merge folders, without asking")
	return a.SSHConfigFlag(cmd)
}

// hostAndPath is as for scp: a colon before any slash, and outside an IPv6 address, ends a host.
var hostAndPath = regexp.MustCompile(`(?s)^((?:[^/:]*@)?\[[^/\]]+\]|[^/:]+):(.*)$`)

// SplitHost splits HOST:PATH. The host is empty for a local path.
func SplitHost(arg string) (host, name string) {
	if m := hostAndPath.FindStringSubmatch(arg); m != nil && filepath.VolumeName(arg) == "" {
		return m[1], m[2]
	}
	return "", arg
}

// copySide is the sources, or the target.
type copySide struct {
	host  string
	names []string
	fs    files.FS
}

func parseCopySide(args []string) (side copySide, err error) {
	for i, arg := range args {
		host, name := SplitHost(arg)
		switch {
		case arg == "":
			return side, errors.New("an argument is empty; write . for the current folder")
		case i > 0 && host != side.host:
			return side, errors.New("the sources are on different machines; copy from one at a time, and write ./ " +
				"before a local name with a colon")
		}
		side.host, side.names = host, append(side.names, name)
	}
	return side, nil
}

// openCopySide connects if need be, and makes the names absolute.
func (a *app) openCopySide(ctx context.Context, side *copySide) (err error) {
	side.fs = files.Local()
	base, err := filepath.Abs(".")
	if side.host != "" {
		if side.fs, err = a.remoteFiles(ctx, side.host); err == nil {
			base, err = side.fs.Home()
		}
	}
	if err != nil {
		return err
	}
	for i, name := range side.names {
		switch {
		case side.host == "" && filepath.IsAbs(name), path.IsAbs(name):
		case side.host != "" && (name == "~" || strings.HasPrefix(name, "~/")):
			name = base + name[1:]
		default:
			name = base + "/" + name
		}
		side.names[i] = path.Clean(filepath.ToSlash(name))
	}
	return nil
}

func (a *app) remoteFiles(ctx context.Context, host string) (files.FS, error) {
	conn, err := a.connectBriefly(ctx, host)
	if err != nil {
		return nil, err
	}
	a.OnExit(conn.Release)
	return files.Remote(ctx, conn)
}

// reconnectLimit is how long a copy waits for a lost link.
const reconnectLimit = time.Minute

func (a *app) awaitRemoteFiles(ctx context.Context, host string) (files.FS, error) {
	lost := fmt.Errorf("the connection to %s was lost, and did not come back within a minute; files that were complete stay",
		sanitize.Strip(host))
	limited, cancel := context.WithTimeoutCause(ctx, reconnectLimit, lost)
	defer cancel()
	return files.Retry(limited, func() (files.FS, error) { return a.remoteFiles(limited, host) })
}

func (a *app) copyFiles(cmd *cobra.Command, args []string, replace bool) error {
	last := len(args) - 1
	from, fromErr := parseCopySide(args[:last])
	to, toErr := parseCopySide(args[last:])
	if err := errors.Join(fromErr, toErr); err != nil {
		return cmdutil.UsageError(err)
	}
	if (from.host == "") == (to.host == "") {
		return cmdutil.UsageError(errors.New("exactly one side must be HOST:PATH; write ./ before a local name with a colon"))
	}
	ctx := a.Interruptible(cmd)
	if err := errors.Join(a.openCopySide(ctx, &from), a.openCopySide(ctx, &to)); err != nil {
		return err
	}
	items, err := copyItems(from.names, to, last > 1 || strings.HasSuffix(args[last], "/"))
	if err != nil {
		return err
	}
	job := files.Copy{From: from.fs, To: to.fs, Items: items, Meter: &files.Meter{}}
	job.Reconnect = func(ctx context.Context) (_, _ files.FS, err error) {
		remote := &from
		if from.host == "" {
			remote = &to
		}
		remote.fs, err = a.awaitRemoteFiles(ctx, remote.host)
		return from.fs, to.fs, err
	}
	if replace {
		job.Existing = func(context.Context, files.Conflict) (files.Choice, error) { return files.Replace, nil }
	} else if console.IsTerminal(cmd.InOrStdin()) {
		job.Existing = askAboutExisting
	}
	return runCopy(ctx, job, cmd.ErrOrStderr())
}

func copyItems(sources []string, to copySide, needsFolder bool) ([]files.Item, error) {
	target := to.names[0]
	entry, err := to.fs.Stat(target)
	switch {
	case err != nil && (needsFolder || !errors.Is(err, fs.ErrNotExist)):
		return nil, err
	case !entry.Mode.IsDir() && needsFolder:
		return nil, fmt.Errorf("%s is not a folder; name a folder to copy into", files.Shown(target))
	case !entry.Mode.IsDir():
		if _, err := to.fs.Stat(path.Dir(target)); err != nil {
			return nil, err
		}
		return []files.Item{{Source: sources[0], Target: target}}, nil
	}
	items := make([]files.Item, len(sources))
	for i, source := range sources {
		if err := files.CheckName(path.Base(source)); err != nil {
			return nil, err
		}
		items[i] = files.Item{Source: source, Target: path.Join(target, path.Base(source))}
	}
	return items, nil
}

func askAboutExisting(ctx context.Context, c files.Conflict) (files.Choice, error) {
	choices := map[string]files.Choice{"": files.Skip, "s": files.Skip, "skip": files.Skip,
		"r": files.Replace, "replace": files.Replace, "k": files.KeepBoth, "keep both": files.KeepBoth}
	for {
		answer, err := ask.From(ctx).Ask(ctx, ask.Question{Kind: ask.Line,
			Title: files.Shown(c.Target) + " exists. Replace, skip or keep both? [r/S/k]"})
		if choice, ok := choices[strings.ToLower(strings.TrimSpace(answer.Text))]; ok || err != nil {
			return choice, err
		}
	}
}
