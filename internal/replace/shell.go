package replace

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Shell is a machine that is reached only through sh, as root's files are through sudo. The function runs a script, and
// copies its standard output and error to output. Files must fit in memory, and hold no NUL.
type Shell func(script, input string, output io.Writer) (status int, err error)

// Only GNU's cp copies ACLs and extended attributes, and says when it cannot.
const (
	haveGNUCopy    = `case $(cp --version 2>&1) in *"(GNU coreutils)"*) true ;; *) false ;; esac`
	copyAttributes = `[ -f "$2" ] && [ "$(find "$1" -prune -links 1)" ] &&
cp --attributes-only --preserve=all,xattr --no-preserve=timestamps "$1" "$2"`
	copyContent = `trap '' HUP TERM; [ -f "$1" ] && [ -f "$2" ] && cat <"$1" 1<>"$2" &&
dd if=/dev/null of="$2" bs=1 seek=$(($(wc -c <"$1"))) 2>/dev/null && { sync "$2" 2>/dev/null || :; }`
)

const maxShellOutput = 64 << 20

// shellErrors are the causes that callers act on, as tools print them in the C locale.
var shellErrors = map[string]error{
	"No space left": syscall.ENOSPC, "quota exceeded": syscall.ENOSPC, "Permission denied": fs.ErrPermission,
	"No such file": fs.ErrNotExist, "File exists": fs.ErrExist,
}

// withArguments returns the script with $1 and so on set.
func withArguments(script string, args ...string) string {
	line := "set --"
	for _, arg := range args {
		line += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	return line + "\n" + script
}

// operand keeps a relative path from being read as an option.
func operand(name string) string {
	if strings.HasPrefix(name, "/") {
		return name
	}
	return "./" + name
}

// run returns what the script printed. Its arguments are paths.
func (s Shell) run(script, input string, paths ...string) (string, error) {
	for i := range paths {
		paths[i] = operand(paths[i])
	}
	mark := rand.Text() // sudo may print warnings first
	var output limitedBuffer
	status, err := s("export LC_ALL=C; echo "+mark+"\n"+withArguments(script, paths...), input, &output)
	if err != nil {
		return "", err
	}
	before, printed, started := strings.Cut(output.text.String(), mark+"\n")
	if !started {
		return "", fmt.Errorf("%.300s", strings.TrimSpace(before))
	}
	if status == 0 {
		return printed, nil
	}
	for words, cause := range shellErrors {
		if strings.Contains(printed, words) {
			return "", cause
		}
	}
	return "", Refusal(fmt.Sprintf("the write failed with status %d: %.300s", status, strings.TrimSpace(printed)))
}

func (s Shell) do(script string, paths ...string) error {
	_, err := s.run(script, "", paths...)
	return err
}

// limitedBuffer drops what comes past maxShellOutput.
type limitedBuffer struct{ text bytes.Buffer }

func (b *limitedBuffer) Write(p []byte) (int, error) {
	b.text.Write(p[:min(len(p), maxShellOutput-b.text.Len())])
	return len(p), nil
}

// Home implements System.
func (s Shell) Home() (string, error) { return s.run(`printf %s "${HOME:?}"`, "") }

// Resolve implements System. It tells only the path, and whether that is a regular file.
func (s Shell) Resolve(name string) (File, error) {
	printed, err := s.run(`
if [ -f "$1" ] && [ -L "$1" ]; then printf 'file '; readlink -f "$1"
elif [ -f "$1" ]; then printf 'file %s\n' "$1"
elif [ -e "$1" ]; then printf 'other %s\n' "$1"
elif [ -L "$1" ]; then printf 'dangling '; readlink "$1"
fi`, "", name)
	kind, target, _ := strings.Cut(strings.TrimSuffix(printed, "\n"), " ")
	switch {
	case err != nil:
		return File{}, err
	case kind == "file":
		return File{Path: target}, nil
	case kind == "other":
		return File{Path: target, Mode: fs.ModeIrregular}, nil
	case kind == "dangling":
		return File{}, danglingLink(target)
	}
	return File{}, fs.ErrNotExist
}

// Names implements System.
func (s Shell) Names(folder string) ([]string, error) {
	printed, err := s.run(`ls -A "$1"`, "", folder)
	return strings.Split(printed, "\n"), err
}

// Open implements System.
func (s Shell) Open(name string) (io.ReadCloser, error) {
	printed, err := s.run(`head -c `+strconv.Itoa(maxShellOutput)+` "$1"`, "", name)
	return io.NopCloser(strings.NewReader(printed)), err
}

// CheckWritable implements System.
func (s Shell) CheckWritable(name string) error {
	return s.do(`[ -w "$1" ] || { echo "it is read-only"; false; }`, name)
}

// MkdirAll implements System.
func (s Shell) MkdirAll(folder string) error { return s.do(`mkdir -p "$1"`, folder) }

// Create implements System. The mode has no bits for execution.
func (s Shell) Create(name string, content io.Reader, mode fs.FileMode, sync bool) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	script := fmt.Sprintf(`set -C; cat >"$1" || exit
[ $(($(wc -c <"$1"))) = %d ] || { echo "the new content arrived only in part"; exit 1; }`, len(data))
	if mode != Usual {
		script = fmt.Sprintf("umask %03o; %s", 0o777&^mode.Perm(), script)
	}
	if sync {
		script += "\n" + `sync "$1" 2>/dev/null || :`
	}
	_, err = s.run(script, string(data), name)
	return err
}

// CopyAttributes implements System. It also compares the owners, since cp silently skips an owner that it cannot set.
func (s Shell) CopyAttributes(old File, draft string) bool {
	const sameOwner = `[ "$(stat -c %u:%g "$1")" = "$(stat -c %u:%g "$2")" ]`
	return s.do(haveGNUCopy+" && "+copyAttributes+" && "+sameOwner, old.Path, draft) == nil
}

// CopyContent implements System.
func (s Shell) CopyContent(from, to string) error { return s.do(copyContent, from, to) }

// Continue implements System. An edit does not need it.
func (Shell) Continue(string, int64, io.Reader, bool) error { return errors.ErrUnsupported }

// Chmod implements System. An edit does not need it.
func (Shell) Chmod(string, fs.FileMode) error { return errors.ErrUnsupported }

// SetModified implements System. An edit does not need it.
func (Shell) SetModified(string, time.Time) error { return errors.ErrUnsupported }

// RenameNew implements System.
func (s Shell) RenameNew(from, to string) error {
	return s.do(`
if [ ! -d "$2" ] && ln "$1" "$2" 2>/dev/null; then rm -f "$1"
elif [ -e "$2" ] || [ -L "$2" ]; then echo "File exists"; false
else mv "$1" "$2"
fi`, from, to)
}

// RenameOver implements System.
func (s Shell) RenameOver(from, to string) error { return s.do(`mv -f "$1" "$2"`, from, to) }

// Remove implements System.
func (s Shell) Remove(name string) error { return s.do(`rm -f "$1"`, name) }
