// Package download fetches large files: resumable, checked against free space,
// and given their name only once their digest has matched.
package download

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"hearth/inference/internal/hardware"
	"hearth/inference/internal/transport"
)

const (
	// Silence is how long a server may send nothing.
	Silence = time.Minute
	// spare is left free, so that the store can still record the model.
	spare = 100 << 20
	// maxAttempts bounds how often one call resumes a connection that broke.
	maxAttempts = 20
)

// maxWhole is the largest file that Hugging Face serves over plain HTTP in one answer. A larger one is asked for in
// ranges. It is a variable for the tests.
var maxWhole int64 = 50e9

// File is one file to fetch.
type File struct {
	// Path is the file's name at its source; only the last element is kept.
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Digest is a SHA-256 in hex. For a small file that Git keeps itself, it is the blob's ID.
	Digest string `json:"digest"`
}

// Checkable reports whether the file has a digest of a known kind.
func (f File) Checkable() bool {
	raw, err := hex.DecodeString(f.Digest)
	return err == nil && (len(raw) == sha256.Size || len(raw) == sha1.Size)
}

// In returns where the file goes.
func (f File) In(dir string) string { return filepath.Join(dir, path.Base(f.Path)) }

func (f File) newHash() hash.Hash {
	if len(f.Digest) != 2*sha1.Size {
		return sha256.New()
	}
	h := sha1.New()
	fmt.Fprintf(h, "blob %d\x00", f.Size)
	return h
}

// Source returns a successful response for f, asked for with header.
type Source func(ctx context.Context, f File, header http.Header) (*http.Response, error)

// Present returns how many bytes of files are in dir already.
func Present(dir string, files []File) (size int64) {
	for _, f := range files {
		for _, name := range []string{f.In(dir), f.In(dir) + ".part"} {
			if stat, err := os.Stat(name); err == nil {
				size += min(stat.Size(), f.Size)
				break
			}
		}
	}
	return size
}

// CheckSpace refuses size bytes that would fill the disk of dir.
func CheckSpace(dir string, size int64) error {
	if free := hardware.Free(dir); size > 0 && free > 0 && free-spare < size {
		return fmt.Errorf("the download needs %s and %s has %s free; make room, or set HEARTH_HOME to a larger disk",
			hardware.Bytes(size+spare), dir, hardware.Bytes(free))
	}
	return nil
}

// Lock keeps other downloads out of dir until it is closed.
func Lock(dir string) (io.Closer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(dir + ".lock")
	held, err := lock.TryLock()
	if err == nil && !held {
		err = errors.New("this or another Hearth process is downloading the same files; wait for it to finish")
	}
	return lock, err
}

// All fetches files into dir, which the caller has locked. progress gets the number of bytes on disk. What is there
// already is checked, and kept if intact.
func All(ctx context.Context, from Source, files []File, dir string, progress func(done int64)) error {
	var total, before int64
	for _, f := range files {
		total += f.Size
	}
	if err := CheckSpace(dir, total-Present(dir, files)); err != nil {
		return err
	}
	for _, f := range files {
		p := &part{File: f, from: from, progress: func(done int64) { progress(before + done) }}
		if err := p.get(ctx, f.In(dir)); err != nil {
			return err
		}
		before += f.Size
	}
	return nil
}

// part is a download in progress, hashed as it is written.
type part struct {
	File
	from     Source
	progress func(int64)
	file     *os.File
	hash     hash.Hash
	done     int64
}

func (p *part) get(ctx context.Context, target string) (err error) {
	if whole, err := os.Open(target); err == nil {
		if err := errors.Join(p.readBack(ctx, whole), whole.Close()); err != nil {
			return err
		}
		if p.intact() {
			p.progress(p.Size)
			return nil
		}
		if err := os.Remove(target); err != nil {
			return err
		}
	}
	if p.file, err = os.OpenFile(target+".part", os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return err
	}
	defer p.file.Close()
	if err := p.readBack(ctx, p.file); err != nil {
		return err
	}
	if err := p.complete(ctx); err != nil {
		return err
	}
	if err := errors.Join(p.file.Sync(), p.file.Close()); err != nil {
		return err
	}
	if !p.intact() {
		return errors.Join(errors.New("the download does not match its SHA-256 digest and was deleted; try again"),
			os.Remove(p.file.Name()))
	}
	return os.Rename(p.file.Name(), target)
}

func (p *part) intact() bool { return hex.EncodeToString(p.hash.Sum(nil)) == p.Digest }

// readBack hashes what is on disk, in steps, since gigabytes take a while.
func (p *part) readBack(ctx context.Context, file io.Reader) error {
	for p.hash, p.done = p.newHash(), 0; ctx.Err() == nil; {
		n, err := io.CopyN(p.hash, file, 32<<20)
		p.done += n
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// complete resumes by itself for as long as each attempt gets further.
func (p *part) complete(ctx context.Context) error {
	p.progress(min(p.done, p.Size))
	for attempt := 1; p.done < p.Size; attempt++ {
		before := p.done
		err := p.fetch(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, onDisk := errors.AsType[*fs.PathError](err); err != nil && (onDisk || p.done <= before || attempt == maxAttempts) {
			return err
		}
	}
	return nil
}

func (p *part) fetch(ctx context.Context) error {
	ctx, dog := transport.Watch(ctx, Silence)
	defer dog.Stop()
	header := http.Header{"Accept-Encoding": {"identity"}}
	end := p.Size
	if p.Size > maxWhole {
		end = min(p.done+maxWhole/5, p.Size)
		header.Set("Range", fmt.Sprintf("bytes=%d-%d", p.done, end-1))
	} else if p.done > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", p.done))
	}
	resp, err := p.from(ctx, p.File, header)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK { // the whole file, whatever was asked
		p.hash = p.newHash()
		p.done = 0
		end = p.Size
		if err := p.file.Truncate(0); err != nil {
			return err
		}
	}
	if _, err := io.CopyN(p, dog.Reader(resp.Body, Silence), end-p.done); err != nil {
		return fmt.Errorf("the download broke off at %s of %s (%w); try again to resume it",
			hardware.Bytes(p.done), hardware.Bytes(p.Size), err)
	}
	return nil
}

func (p *part) Write(data []byte) (int, error) {
	n, err := p.file.Write(data)
	p.hash.Write(data[:n])
	p.done += int64(n)
	p.progress(p.done)
	return n, err
}
