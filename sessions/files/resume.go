package files

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"hearth/sessions/internal/netwatch"
	"hearth/sessions/internal/relink"
	"hearth/sessions/ssh"
)

const (
	// maxLosses is how often in a row one step may lose the link without getting further. More losses suggest a faulty
	// server.
	maxLosses = 10
	// unverifiedTail is how much of an upload's end may have holes, since its requests are concurrent.
	unverifiedTail = 4 << 20
)

// endpoints is both ends of a copy, for as long as one link lasts.
type endpoints struct{ from, to FS }

// try runs a step, and again after each lost link. again tells the step that an earlier attempt may have had its effect.
func (c *copyJob) try(step func(s *endpoints, again bool) error) error {
	return c.tryWhile(func() int64 { return 0 }, step)
}

// tryWhile is try for a step that can tell how far it has got.
func (c *copyJob) tryWhile(progress func() int64, step func(s *endpoints, again bool) error) error {
	var furthest int64
	for losses := 0; ; losses++ {
		used := c.endpoints.Load()
		err := step(used, losses > 0)
		if now := progress(); now > furthest {
			furthest, losses = now, 0
		}
		if !errors.Is(err, ssh.ErrLost) || c.Reconnect == nil || losses == maxLosses {
			return err
		}
		if err := c.replaceEndpoints(used); err != nil {
			c.stop(err)
			return err
		}
	}
}

// fetch is try for a step that only reads.
func fetch[T any](c *copyJob, read func(*endpoints) (T, error)) (result T, err error) {
	err = c.try(func(s *endpoints, _ bool) (err error) {
		result, err = read(s)
		return err
	})
	return result, err
}

// replaceEndpoints reconnects, unless another worker has since those sides were in use.
func (c *copyJob) replaceEndpoints(lost *endpoints) error {
	c.reconnecting.Lock()
	defer c.reconnecting.Unlock()
	if c.endpoints.Load() != lost || c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	c.meter.interrupted.Store(true)
	defer c.meter.interrupted.Store(false)
	from, to, err := c.Reconnect(c.ctx)
	if err != nil {
		c.stop(err)
		return err
	}
	c.writer.Rebind(to.System())
	c.endpoints.Store(&endpoints{from, to})
	return nil
}

func (c *copyJob) listSource(ctx context.Context, dir string) ([]Entry, error) {
	return fetch(c, func(s *endpoints) ([]Entry, error) { return s.from.List(ctx, dir) })
}

func (c *copyJob) lstatTarget(name string) (Entry, error) {
	return fetch(c, func(s *endpoints) (Entry, error) { return s.to.Lstat(name) })
}

func (c *copyJob) realTarget(name string) (string, error) {
	return fetch(c, func(s *endpoints) (string, error) { return s.to.RealPath(name) })
}

func (c *copyJob) makeFolder(name string) error {
	return c.try(func(s *endpoints, again bool) error {
		if again {
			if made, err := s.to.Lstat(name); err == nil && made.Mode.IsDir() {
				return nil
			}
		}
		return s.to.Mkdir(name)
	})
}

// prepareAgain finds out what a lost link has left of a file: all of it, a start to keep, or nothing.
func (c *copyJob) prepareAgain(s *endpoints, f *fileCopy) (done bool, _ error) {
	there, err := s.to.Stat(f.target)
	untouched := errors.Is(err, fs.ErrNotExist) && !f.exists || err == nil && f.exists && sameVersion(there, f.old)
	switch {
	case untouched, f.torn != nil:
	case err == nil && sameVersion(there, f.Entry) && !f.old.IsLink(): // the write succeeded, and only the reply was lost
		return true, nil
	case fatal(err):
		return false, err
	case f.exists && !f.old.IsLink():
		return false, fail(nil, f.target,
			"something else changed it while the link was down, so it was not replaced; look at it and try again")
	}
	source, err := s.from.Stat(f.path)
	if err != nil {
		return false, err
	}
	var kept int64
	if f.partial.Draft != "" && f.Size > largeFile && source.Size == f.Size && source.Modified.Equal(f.Modified) {
		if kept, err = verifiedPrefix(s, f); err != nil {
			return false, err
		}
	}
	if kept == 0 && f.partial.Draft != "" {
		c.writer.Discard(f.partial.Draft)
		f.partial.Draft = ""
	}
	f.partial.Kept = kept
	c.meter.totalBytes.Add(source.Size - f.Size)
	c.meter.bytes.Add(kept - f.counted.Swap(kept))
	f.Size, f.Modified = source.Size, source.Modified
	return false, nil
}

// sameVersion compares whole seconds, which is all that SFTP keeps.
func sameVersion(a, b Entry) bool { return a.Size == b.Size && a.Modified.Unix() == b.Modified.Unix() }

// verifiedPrefix returns how many bytes at the start of a draft still match its source. Size and time do not prove that,
// so both sides compute a checksum. If either side cannot, nothing is kept.
func verifiedPrefix(s *endpoints, f *fileCopy) (int64, error) {
	draft, err := s.to.Lstat(f.partial.Draft)
	for _, size := range []int64{draft.Size, draft.Size - unverifiedTail} {
		if err != nil || size <= 0 || draft.Size > f.Size {
			break
		}
		var theirs string
		var theirErr error
		summed := background(func() { theirs, theirErr = s.to.Checksum(f.partial.Draft, size) })
		ours, ourErr := s.from.Checksum(f.path, size)
		<-summed
		err = errors.Join(ourErr, theirErr)
		if err == nil && ours == theirs {
			return size, nil
		}
	}
	if fatal(err) {
		return 0, err
	}
	return 0, nil
}

// Retry calls open until it works, with growing pauses, for a [Copy.Reconnect]. It gives up when ctx ends, and on an
// error that is not temporary.
func Retry(ctx context.Context, open func() (FS, error)) (FS, error) {
	changes, stop := netwatch.Watch()
	defer stop()
	for pause := time.Duration(0); ; pause = min(relink.NextPause(pause), 5*time.Second) {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-changes:
		case <-time.After(pause):
		}
		if fsys, err := open(); !ssh.Retryable(err) {
			return fsys, err
		}
	}
}
