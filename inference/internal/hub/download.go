package hub

import (
	"context"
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

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"
	"github.com/shirou/gopsutil/v4/disk"

	"hearth/inference/internal/transport"
)

const (
	// spare is left free, so that the store can still record the model.
	spare = 100 << 20
	// maxAttempts bounds how often one call resumes a connection that broke.
	maxAttempts = 5
)

// Download fetches f into dir and returns its path. The file gets its name only
// after its digest matched; until then it is a .part file, which a later call
// resumes. progress gets the number of bytes on disk.
func (c *Client) Download(ctx context.Context, f File, dir string, progress func(done int64)) (string, error) {
	// A folder for each digest, so that an update never replaces a file in use.
	target := filepath.Join(dir, f.SHA256[:12], path.Base(f.Path))
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "download.lock"))
	if held, err := lock.TryLock(); err != nil {
		return "", err
	} else if !held {
		return "", errors.New("another Hearth process is downloading a model; wait for it to finish")
	}
	defer lock.Close()
	if stat, err := os.Stat(target); err == nil && stat.Size() == f.Size {
		progress(f.Size)
		return target, nil
	}

	file, err := os.OpenFile(target+".part", os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return "", err
	}
	defer file.Close()
	p := &part{file: file, digest: sha256.New(), progress: progress}
	if p.size, err = io.Copy(p.digest, file); err != nil {
		return "", err
	}
	if usage, err := disk.Usage(dir); err == nil && p.size < f.Size && usage.Free < uint64(f.Size-p.size)+spare {
		return "", fmt.Errorf("the download needs %s and %s has %s free; make room, or set HEARTH_HOME to a larger disk",
			humanize.Bytes(uint64(f.Size-p.size)+spare), dir, humanize.Bytes(usage.Free))
	}
	if err := c.complete(ctx, f, p); err != nil {
		return "", err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return "", err
	}
	if hex.EncodeToString(p.digest.Sum(nil)) != f.SHA256 {
		return "", errors.Join(errors.New("the download does not match its SHA-256 digest and was deleted; try again"), os.Remove(file.Name()))
	}
	return target, os.Rename(file.Name(), target)
}

// complete resumes by itself for as long as each attempt gets further.
func (c *Client) complete(ctx context.Context, f File, p *part) error {
	p.progress(p.size)
	for attempt := 1; p.size < f.Size; attempt++ {
		before := p.size
		err := c.fetch(ctx, f, p)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, onDisk := errors.AsType[*fs.PathError](err); err != nil && (onDisk || p.size <= before || attempt == maxAttempts) {
			return err
		}
	}
	return nil
}

func (c *Client) fetch(ctx context.Context, f File, p *part) error {
	ctx, dog := transport.Watch(ctx, silence)
	defer dog.Stop()
	header := http.Header{"Accept-Encoding": {"identity"}}
	if p.size > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", p.size))
	}
	resp, err := c.get(ctx, c.endpoint.JoinPath(f.Repository, "resolve", f.Commit, f.Path).String(), header)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK { // the whole file, whatever was asked
		p.size = 0
		p.digest.Reset()
		if err := p.file.Truncate(0); err != nil {
			return err
		}
	}
	if _, err := io.CopyN(p, dog.Reader(resp.Body, silence), f.Size-p.size); err != nil {
		return fmt.Errorf("the download broke off at %s of %s (%w); run the set-up again to resume it",
			humanize.Bytes(uint64(p.size)), humanize.Bytes(uint64(f.Size)), err)
	}
	return nil
}

// part is a download in progress, hashed as it is written.
type part struct {
	file     *os.File
	digest   hash.Hash
	size     int64
	progress func(int64)
}

func (p *part) Write(data []byte) (int, error) {
	n, err := p.file.Write(data)
	p.digest.Write(data[:n])
	p.size += int64(n)
	p.progress(p.size)
	return n, err
}
