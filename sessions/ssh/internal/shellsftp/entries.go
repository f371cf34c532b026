package shellsftp

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/pkg/sftp"
)

// entry is one file, as the host's stat describes it.
type entry struct {
	name string
	stat sftp.FileStat
}

func (e *entry) Name() string       { return e.name }
func (e *entry) Size() int64        { return int64(e.stat.Size) }
func (e *entry) Mode() fs.FileMode  { return e.stat.FileMode() }
func (e *entry) ModTime() time.Time { return e.stat.ModTime() }
func (e *entry) IsDir() bool        { return e.Mode().IsDir() }
func (e *entry) Sys() any           { return nil }
func (e *entry) Uid() uint32        { return e.stat.UID } //nolint:revive // the library asks for this name
func (e *entry) Gid() uint32        { return e.stat.GID }

type entries []fs.FileInfo

func (l entries) ListAt(into []fs.FileInfo, offset int64) (int, error) {
	if offset >= int64(len(l)) {
		return 0, io.EOF
	}
	return copy(into, l[offset:]), nil
}

// parseEntries reads records of "MODE SIZE TIME UID GID NAME/\n". No name ends in a slash, so each may hold any other byte.
func parseEntries(printed string) (found entries) {
	for printed != "" {
		fields := strings.SplitN(printed, " ", 6)
		if len(fields) < 6 {
			break
		}
		var name string
		name, printed, _ = strings.Cut(strings.TrimPrefix(fields[5], "./"), "/\n")
		e := &entry{name: path.Base(name)}
		var modified int64
		_, err := fmt.Sscanf(strings.Join(fields[:5], " "), "%x %d %d %d %d",
			&e.stat.Mode, &e.stat.Size, &modified, &e.stat.UID, &e.stat.GID)
		if err != nil {
			break
		}
		e.stat.Mtime = uint32(max(modified, 0))
		found = append(found, e)
	}
	return found
}
