// Package snapshot saves the files that a command is about to change, so that it can be undone.
//
// [Read] finds the targets in a command line, [Targets.Locate] turns them into paths on a machine, and [Roots.Capture]
// reads what is there. All of it works through the machine's shell and tar, and so works the same on this computer, on a
// host and under sudo.
package snapshot

import (
	"archive/tar"
	"bytes"
	"context"
	_ "embed" // for locate.sh
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearth/sessions/runner"
)

// The most that is saved for one command.
const (
	MaxEntries   = 500
	MaxBytes     = 32 << 20
	MaxFileBytes = 8 << 20
)

const timeLimit = 30 * time.Second

var (
	errTooMany  = fmt.Errorf("it changes more than %d files and folders", MaxEntries)
	errTooLarge = fmt.Errorf("it changes more than %d MiB, or a file of more than %d", MaxBytes>>20, MaxFileBytes>>20)
	errSpecial  = errors.New("it changes something that is no file, folder or link")
	errACL      = errors.New("one of its files has an access control list, which would be lost")
)

// ErrUnreadable means that tar failed, usually for lack of permission.
var ErrUnreadable = errors.New("its files cannot be read with tar")

//go:embed locate.sh
var locateScript string

// Type is the type of the file at a path.
type Type string

// The types.
const (
	Missing Type = ""
	File    Type = "file"
	Folder  Type = "folder"
	Link    Type = "link"
)

// Meta is all that is kept of an entry besides its content.
type Meta struct {
	Type   Type   `json:"type,omitempty"`
	Mode   int64  `json:"mode,omitempty"`
	UID    int    `json:"uid,omitempty"`
	GID    int    `json:"gid,omitempty"`
	Target string `json:"target,omitempty"` // of a Link
}

// Entry describes the file at a path. The zero value is Missing.
type Entry struct {
	Meta
	Content string
}

// Snapshot is the entries that exist, by absolute path.
type Snapshot map[string]Entry

// Roots is absolute paths, without links in their folders.
type Roots struct {
	// Single holds the paths that count alone, and Trees those that include everything below them.
	Single, Trees []string
	sources       []string // only read, but copied
}

// run returns the output of a script that only reads.
func run(ctx context.Context, machine runner.Commander, dir, script string) ([]byte, int, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	output := &boundedBuffer{overflow: func() { cancel(errTooLarge) }}
	status, err := machine.Run(ctx, runner.Command{Line: script, Dir: dir, Limit: timeLimit, SystemOnly: true}, output)
	if errors.Is(context.Cause(ctx), errTooLarge) {
		err = errTooLarge
	} else if errors.Is(err, runner.ErrTimeLimit) {
		err = errors.New("its files take too long to read")
	}
	return output.data, status, err
}

type boundedBuffer struct {
	data     []byte
	overflow func()
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	const headers = 2048 * MaxEntries
	if len(b.data)+len(p) > MaxBytes+headers {
		b.overflow()
	} else {
		b.data = append(b.data, p...)
	}
	return len(p), nil
}

// Locate returns the paths that the targets stand for, for a command that starts in dir.
func (t Targets) Locate(ctx context.Context, machine runner.Commander, dir string) (roots Roots, _ error) {
	output, _, err := run(ctx, machine, dir, locateScript+strings.Join(t.calls, "\n"))
	if err != nil {
		return roots, err
	}
	fields := strings.Split(string(output), "\x00")
	if len(fields) > 4*MaxEntries {
		return roots, errTooMany
	}
	lists := map[string]*[]string{"one": &roots.Single, "all": &roots.Trees, "read": &roots.sources}
	for ; len(fields) > 2 && lists[fields[0]] != nil && path.IsAbs(fields[1]); fields = fields[2:] {
		list, name := lists[fields[0]], fields[1]
		if list != &roots.sources && isVirtual(name) {
			return roots, errSpecial
		}
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	if len(fields) != 1 || fields[0] != "" {
		return roots, errors.New("its folders cannot be entered")
	}
	return roots, nil
}

// isVirtual reports whether a path is a device, or a setting of the kernel.
func isVirtual(name string) bool {
	under := func(folder string) bool { return strings.HasPrefix(name+"/", folder) }
	return under("/proc/") || under("/sys/") || under("/dev/") && !under("/dev/shm/") || name == "/"
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = runner.Quote("." + name)
	}
	return strings.Join(quoted, " ")
}

// CheckSize says why the roots are too much to save, or nil. It reads no content, and counts only what the user can see.
func (r Roots) CheckSize(ctx context.Context, machine runner.Commander) error {
	script := fmt.Sprintf(`exec 2>/dev/null; { for f in %s; do ls -ldn "$f"; done; `+
		`for f in %s; do find "$f" -exec ls -ldn {} +; done; } | head -n %d`,
		quoteAll(r.Single), quoteAll(slices.Concat(r.Trees, r.sources)), MaxEntries+1)
	output, _, err := run(ctx, machine, "/", script)
	count, total := 0, 0
	for line := range strings.Lines(string(output)) {
		fields := strings.Fields(line)
		if len(fields) < 5 {
			continue // the rest of a name with a line break
		}
		size, _ := strconv.Atoi(fields[4])
		count, total = count+1, total+size
		switch {
		case strings.ContainsAny(line[:1], "bcps"):
			return errSpecial
		case strings.HasSuffix(fields[0], "+"):
			return errACL
		case count > MaxEntries:
			return errTooMany
		case size > MaxFileBytes || total > MaxBytes:
			return errTooLarge
		}
	}
	return err
}

// Capture reads what is at the roots now.
func (r Roots) Capture(ctx context.Context, machine runner.Commander) (Snapshot, error) {
	taken := Snapshot{}
	for flag, names := range map[string][]string{"--no-recursion": r.Single, "": r.Trees} {
		if len(names) == 0 {
			continue
		}
		// A folder that cannot be searched must not pass for an empty one.
		script := fmt.Sprintf(`exec 2>/dev/null; set --
for f in %s; do
	if [ -e "$f" ] || [ -L "$f" ]; then set -- "$@" "$f"; continue; fi
	until [ -e "$f" ]; do f=${f%%/*}; done
	[ ! -d "$f" ] || [ -x "$f" ] || exit 1
done
[ $# = 0 ] || COPYFILE_DISABLE=1 tar -c -f - %s "$@"`, quoteAll(names), flag)
		archive, status, err := run(ctx, machine, "/", script)
		if err == nil && status != 0 {
			err = ErrUnreadable
		}
		if err == nil {
			err = taken.unpack(archive)
		}
		if err != nil {
			return nil, err
		}
	}
	return taken, nil
}

func (s Snapshot) unpack(archive []byte) error {
	for in := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := in.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return ErrUnreadable
		case len(s) > MaxEntries:
			return errTooMany
		case header.Size > MaxFileBytes:
			return errTooLarge
		}
		entry := Entry{Meta: Meta{Mode: header.Mode & 0o7777, UID: header.Uid, GID: header.Gid}}
		switch header.Typeflag {
		case tar.TypeReg:
			content, err := io.ReadAll(in)
			if err != nil {
				return ErrUnreadable
			}
			entry.Type, entry.Content = File, string(content)
		case tar.TypeLink: // one more name of an earlier entry
			entry = s[path.Join("/", header.Linkname)]
		case tar.TypeDir:
			entry.Type = Folder
		case tar.TypeSymlink:
			entry.Type = Link
			entry.Target = header.Linkname
			entry.Mode = 0
		default:
			return errSpecial
		}
		s[path.Join("/", header.Name)] = entry
	}
}
