package files

import (
	"errors"
	"io"
	"io/fs"

	"github.com/pkg/sftp"
)

// maxRequestSize is the size that every server can read or write in one request.
const maxRequestSize = 32 << 10

type remoteFile struct {
	remote remote
	file   *sftp.File
}

func (r remote) Open(name string, offset int64) (io.ReadCloser, error) {
	f, err := r.client.Open(name)
	if err != nil {
		return nil, r.explain(name, err)
	}
	_, _ = f.Seek(offset, io.SeekStart) // it asks nothing of the server
	return remoteFile{r, f}, nil
}

func (f remoteFile) Close() error { return f.remote.explain(f.file.Name(), f.file.Close()) }

func (f remoteFile) Read(p []byte) (int, error) {
	n, err := f.file.Read(p)
	if err == io.EOF { //nolint:errorlint // the library reports a broken link as a wrapped EOF
		return n, io.EOF
	}
	return n, f.remote.explain(f.file.Name(), err)
}

// WriteTo keeps many requests in flight. The library leaves a silent gap after
// a short answer, as at the end of a growing log, so this takes exactly the
// bytes that the file had at the start.
func (f remoteFile) WriteTo(w io.Writer) (int64, error) {
	info, err := f.file.Stat()
	if errors.Is(err, fs.ErrPermission) { // the server refuses that request
		info, err = f.remote.client.Stat(f.file.Name())
	}
	if err != nil {
		return 0, f.remote.explain(f.file.Name(), err)
	}
	start, _ := f.file.Seek(0, io.SeekCurrent) // only asks for the offset
	size := info.Size() - start
	if size <= maxRequestSize { // also /proc and /sys, whose sizes mean nothing
		return io.Copy(w, struct{ io.Reader }{f})
	}
	n, err := f.file.WriteTo(&prefixWriter{w, size})
	switch {
	case errors.Is(err, errEnough):
		return n, nil
	case err == nil:
		return n, fail(io.ErrUnexpectedEOF, f.file.Name(), "it shrank while it was read, or the server left parts out; try again")
	}
	return n, f.remote.explain(f.file.Name(), err)
}

var errEnough = errors.New("all bytes have arrived")

// prefixWriter passes on a fixed number of bytes, and then fails with errEnough.
type prefixWriter struct {
	to   io.Writer
	left int64
}

func (w *prefixWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p[:min(int64(len(p)), w.left)])
	w.left -= int64(n)
	if err == nil && w.left == 0 {
		err = errEnough
	}
	return n, err
}
