package replace

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"sync"
)

// createModes has the mode of each file that is being created over SFTP, by its path.
var createModes sync.Map

// WithModes wraps the output of an SFTP client, so that a file which this package creates has its mode from the start.
// The protocol allows that, but the library has no way to ask for it, and some servers refuse to change a mode later.
func WithModes(output io.WriteCloser) io.WriteCloser { return modeWriter{output} }

type modeWriter struct{ io.WriteCloser }

// Write gets each request to open a file in one piece: its length, type, ID, path, flags, and an empty set of attributes.
func (w modeWriter) Write(packet []byte) (int, error) {
	const openType, pathAt, afterPath, hasPermissions = 3, 13, 8, 4
	end := len(packet) - afterPath
	if end < pathAt || packet[4] != openType || int(binary.BigEndian.Uint32(packet[9:])) != end-pathAt {
		return w.WriteCloser.Write(packet)
	}
	mode, wanted := createModes.Load(string(packet[pathAt:end]))
	if !wanted {
		return w.WriteCloser.Write(packet)
	}
	longer := binary.BigEndian.AppendUint32(bytes.Clone(packet[:end+4]), hasPermissions)
	longer = binary.BigEndian.AppendUint32(longer, uint32(mode.(fs.FileMode)))
	binary.BigEndian.PutUint32(longer, uint32(len(longer)-4))
	_, err := w.WriteCloser.Write(longer)
	return len(packet), err
}
