package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"testing"

	"hearth/internal/testkit/sshd"
)

// offsets is a source that notes the furthest offset from which a file was read.
type offsets struct {
	FS
	furthest *atomic.Int64
}

func (o offsets) Open(name string, offset int64) (io.ReadCloser, error) {
	o.furthest.Store(max(offset, o.furthest.Load()))
	return o.FS.Open(name, offset)
}

// resuming runs a copy whose link is cut after each of some numbers of bytes. meanwhile runs while the link is down.
func resuming(t *testing.T, r route, name string, cuts []int64, meanwhile func()) (result Result, resumedAt int64) {
	t.Helper()
	var furthest atomic.Int64
	c := r.copy(name, Replace)
	c.Reconnect = func(context.Context) (from, to FS, _ error) {
		meanwhile()
		from, _ = connect(t, r.Server)
		if to = Local(); r.upload {
			from, to = to, from
		}
		if cuts = cuts[1:]; len(cuts) > 0 {
			r.Proxy.CutAfter(cuts[0])
		}
		return offsets{from, &furthest}, to, nil
	}
	r.Proxy.CutAfter(cuts[0])
	result, err := c.Run(t.Context())
	check(t, err)
	if len(cuts) > 0 {
		t.Fatalf("%d cuts did not happen", len(cuts))
	}
	return result, furthest.Load()
}

func TestALargeFileGoesOnWhereItWas(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		write(t, r.source+"/f", noise(40<<20))
		write(t, r.target+"/f", "old")
		result, resumedAt := resuming(t, r, "f", []int64{12 << 20, 12 << 20}, func() {})
		check(t, errors.Join(result.Problems...))
		same(t, contents(t, r.target), contents(t, r.source))
		if resumedAt < 4<<20 || result.Bytes != 40<<20 {
			t.Errorf("it went on at %d, and counts %d bytes", resumedAt, result.Bytes)
		}
	})
}

func TestTwoVersionsAreNeverJoined(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		source := r.source + "/f"
		write(t, source, noise(20<<20))
		before, err := os.Stat(source)
		check(t, err)
		// The size and the time stay, so only the content tells.
		result, resumedAt := resuming(t, r, "f", []int64{12 << 20}, func() {
			write(t, source, "x"+noise(20 << 20)[:20<<20-1])
			check(t, os.Chtimes(source, before.ModTime(), before.ModTime()))
		})
		check(t, errors.Join(result.Problems...))
		if same(t, contents(t, r.target), contents(t, r.source)); resumedAt != 0 {
			t.Errorf("it went on at %d", resumedAt)
		}
	})
}

func TestATargetThatChangesWhileTheLinkIsDownStays(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		write(t, r.source+"/f", noise(20<<20))
		write(t, r.target+"/f", "old")
		result, _ := resuming(t, r, "f", []int64{5 << 20}, func() { write(t, r.target+"/f", "theirs") })
		if same(t, contents(t, r.target), map[string]string{"f": "theirs"}); len(result.Problems) != 1 {
			t.Errorf("the problems are %v", result.Problems)
		}
	})
}

func TestATreeArrivesWholeThroughManyCuts(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		for i := range 400 {
			write(t, fmt.Sprintf("%s/tree/%d/%d", r.source, i%20, i), noise(4000+i))
		}
		check(t, os.Symlink("0", r.source+"/tree/link"))
		result, _ := resuming(t, r, "tree", []int64{100, 1500, 3000, 200_000, 300_000, 300_000}, func() {})
		check(t, errors.Join(result.Problems...))
		same(t, contents(t, r.target), contents(t, r.source))
		if result.Files != 401 {
			t.Errorf("it counts %d files", result.Files)
		}
	})
}

func TestWithoutAShellAFileStartsAnew(t *testing.T) {
	t.Parallel()
	r := route{from: Local(), source: t.TempDir(), target: t.TempDir(), upload: true}
	r.Server = sshd.Start(t, sshd.Options{ServerConfig: []string{"ForceCommand internal-sftp"}})
	r.to, _ = connect(t, r.Server)
	write(t, r.source+"/f", noise(16<<20))
	result, _ := resuming(t, r, "f", []int64{10 << 20}, func() {})
	check(t, errors.Join(result.Problems...))
	same(t, contents(t, r.target), contents(t, r.source))
}
