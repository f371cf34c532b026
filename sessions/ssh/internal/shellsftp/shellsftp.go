// Package shellsftp gives SFTP to a host that has only a shell.
//
// It runs an SFTP server in this process, and carries out each request with the host's own tools: stat, dd, base64,
// mv and the like, as GNU, BusyBox and the BSDs have them. So nothing above it knows the difference, apart from the speed.
package shellsftp

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/pkg/sftp"

	"hearth/sessions/runner"
)

// MaxRequest is the most that one request may read or write.
const MaxRequest = 128 << 10

// setUp prepares the shell. Its functions describe a file, or all in a folder, as parseEntries reads it.
var setUp = runner.FindSystemPath + `
export PATH="$hearth_system" LC_ALL=C QUOTING_STYLE=literal
if stat -c %s / >/dev/null 2>&1; then option=-c format='%f %s %Y %u %g %n/'; else option=-f format='%Xp %z %m %u %g %N/'; fi
describe() { stat "$option" "$format" "$@"; }
`

// Serve returns the connection for an SFTP client. input and output are those of a POSIX sh that reads its commands
// from standard input. The connection ends when output does.
func Serve(input io.Writer, output io.Reader) (io.ReadWriteCloser, error) {
	client, server := net.Pipe()
	h := handler{newShell(input, output, func() { server.Close() })}
	if _, err := io.WriteString(input, setUp); err != nil {
		return nil, err
	}
	// The first answer also holds what the start-up files have printed.
	if err := h.do("command -v stat && command -v base64 && command -v dd"); err != nil {
		return nil, errors.New("its shell does not run stat, base64 and dd")
	}
	home, err := h.run("pwd")
	if err != nil {
		return nil, err
	}
	requests := sftp.NewRequestServer(server, sftp.Handlers{FileGet: h, FilePut: h, FileCmd: h, FileList: h},
		sftp.WithStartDirectory(strings.TrimSuffix(string(home), "\n")), sftp.WithRSMaxTxPacket(MaxRequest))
	go requests.Serve() //nolint:errcheck // the client sees the connection end
	return client, nil
}

// handler answers requests, whose paths are absolute.
type handler struct{ *shell }

// file is an open file. Each read and write opens it anew.
type file struct {
	*shell
	path string
}

func (h handler) Fileread(r *sftp.Request) (io.ReaderAt, error) {
	return file{h.shell, r.Filepath}, h.do(`[ ! -p "$1" ] && true <"$1"`, r.Filepath)
}

func (h handler) Filewrite(r *sftp.Request) (io.WriterAt, error) {
	script := `true >>"$1"`
	switch flags := r.Pflags(); {
	case flags.Excl:
		script = `[ ! -L "$1" ] && set -C && true >"$1"`
	case flags.Trunc:
		script = `true >"$1"`
	case !flags.Creat:
		script = `describe -L "$1" && ` + script
	}
	if len(r.Attrs) == 4 { // the mode
		script = fmt.Sprintf("umask %03o; %s", 0o777&^(int(r.Attrs[2])<<8|int(r.Attrs[3])), script)
	}
	return file{h.shell, r.Filepath}, h.do(`[ ! -p "$1" ] && { `+script+`; }`, r.Filepath)
}

func (f file) ReadAt(p []byte, offset int64) (int, error) {
	data, err := f.run(`{ dd bs=1 skip="$2" count=0 2>/dev/null; head -c "$3"; } <"$1"`, f.path, fmt.Sprint(offset), fmt.Sprint(len(p)))
	if err == nil && len(data) < len(p) {
		err = io.EOF
	}
	return copy(p, data), err
}

// WriteAt passes the data to a built-in command, so it is in no process's arguments.
func (f file) WriteAt(p []byte, offset int64) (int, error) {
	const script = `[ -f "$1" ] && printf '%s\n' "$3" | ` +
		`{ dd bs=1 seek="$2" count=0 conv=notrunc </dev/null 2>/dev/null && base64 -d; } 1<>"$1"`
	if err := f.do(script, f.path, fmt.Sprint(offset), base64.StdEncoding.EncodeToString(p)); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (h handler) Filecmd(r *sftp.Request) error {
	const free = `[ ! -e "$2" ] && [ ! -L "$2" ] && `
	switch r.Method {
	case "Setstat":
		return h.setAttributes(r)
	case "Rename":
		return h.do(free+`mv "$1" "$2"`, r.Filepath, r.Target)
	case "Symlink":
		return h.do(free+`ln -s -- "$1" "$2"`, r.Filepath, r.Target)
	case "Mkdir":
		return h.do(`mkdir "$1"`, r.Filepath)
	case "Rmdir":
		return h.do(`rmdir "$1"`, r.Filepath)
	case "Remove":
		return h.do(`describe "$1" && rm -f "$1"`, r.Filepath)
	}
	return sftp.ErrSSHFxOpUnsupported
}

// PosixRename leaves a link to a folder to its caller, since mv would move the file in there.
func (h handler) PosixRename(r *sftp.Request) error {
	return h.do(`[ ! -d "$2" ] && mv -f "$1" "$2"`, r.Filepath, r.Target)
}

func (h handler) setAttributes(r *sftp.Request) error {
	flags, to := r.AttrFlags(), r.Attributes()
	steps := []string{`describe -L "$1"`}
	if flags.Size {
		steps = append(steps, fmt.Sprintf(`dd of="$1" bs=1 seek=%d count=0`, to.Size))
	}
	if flags.Permissions {
		steps = append(steps, fmt.Sprintf(`chmod %05o "$1"`, to.Mode&0o7777))
	}
	if flags.Acmodtime {
		steps = append(steps, `TZ=UTC0 touch -c -m -t `+time.Unix(int64(to.Mtime), 0).UTC().Format("200601021504.05")+` "$1"`)
	}
	return h.do(strings.Join(steps, " && "), r.Filepath)
}

func (h handler) StatVFS(r *sftp.Request) (*sftp.StatVFS, error) {
	printed, err := h.run(`df -Pk "$1" | tail -n 1`, r.Filepath)
	fields := strings.Fields(string(printed))
	if err != nil || len(fields) < 6 {
		return nil, sftp.ErrSSHFxOpUnsupported
	}
	disk := &sftp.StatVFS{Bsize: 1024, Frsize: 1024}
	if disk.Blocks, err = strconv.ParseUint(fields[1], 10, 64); err == nil {
		disk.Bavail, err = strconv.ParseUint(fields[3], 10, 64)
	}
	return disk, err
}

func (h handler) Filelist(r *sftp.Request) (sftp.ListerAt, error) {
	if r.Method != "List" {
		return h.entries(`describe -L "$1"`, r.Filepath)
	}
	// A file may vanish while the others are described.
	return h.entries(`ls -d "$1/." >/dev/null && cd "$1" && true <. &&
{ find . -mindepth 1 -maxdepth 1 -exec stat "$option" "$format" {} + 2>/dev/null; true; }`, r.Filepath)
}

func (h handler) Lstat(r *sftp.Request) (sftp.ListerAt, error) {
	return h.entries(`describe "$1"`, r.Filepath)
}

func (h handler) entries(script, path string) (sftp.ListerAt, error) {
	printed, err := h.run(script, path)
	return parseEntries(string(printed)), err
}

func (h handler) Readlink(path string) (string, error) {
	return h.line(`describe "$1" >/dev/null && readlink "$1"`, path)
}

func (h handler) RealPath(path string) (string, error) {
	if !strings.HasPrefix(path, "/") {
		path = "./" + path
	}
	return h.line(`describe -L "$1" >/dev/null && if [ -d "$1" ]; then cd -P "$1" && pwd -P; else readlink -f "$1"; fi`, path)
}

func (h handler) line(script, path string) (string, error) {
	printed, err := h.run(script, path)
	return strings.TrimSuffix(string(printed), "\n"), err
}
