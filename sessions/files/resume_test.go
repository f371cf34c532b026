package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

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
		to = Local()
		if r.upload {
			from, to = to, from
		}
		cuts = cuts[1:]
		if len(cuts) > 0 {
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
		same(t, contents(t, r.target), contents(t, r.source))
		if resumedAt != 0 {
			t.Errorf("it went on at %d", resumedAt)
		}
	})
}

func TestATargetThatChangesWhileTheLinkIsDownStays(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		write(t, r.source+"/f", noise(20<<20))
		write(t, r.target+"/f", "old")
		result, _ := resuming(t, r, "f", []int64{5 << 20}, func() { write(t, r.target+"/f", "theirs") })
		same(t, contents(t, r.target), map[string]string{"f": "theirs"})
		if len(result.Problems) != 1 {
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

func TestAWriteInPlaceIsFinishedAfterACut(t *testing.T) {
	const size = 4 << 20
	for name, c := range map[string]struct {
		refused string
		old     bool
		cut     int64
	}{
		"no shell":         {"", true, 2 * size}, // the draft goes up once, and is then copied down and up again
		"no drafts":        {" -P rename,posix-rename,remove", true, size / 2},
		"no drafts, a new": {" -P rename,posix-rename,remove", false, size / 2},
	} {
		t.Run(name, func(t *testing.T) {
			server := sshd.Start(t, sshd.Options{ServerConfig: []string{"ForceCommand internal-sftp" + c.refused}})
			host, _ := connect(t, server)
			r := route{Server: server, from: Local(), to: host, source: t.TempDir(), target: t.TempDir(), upload: true}
			write(t, r.source+"/f", noise(size))
			if c.old {
				write(t, r.target+"/f", "old")
			}
			result, _ := resuming(t, r, "f", []int64{c.cut}, func() {
				if torn, _ := os.ReadFile(r.target + "/f"); string(torn) == "old" {
					t.Error("the cut came before the write in place")
				}
			})
			check(t, errors.Join(result.Problems...))
			same(t, contents(t, r.target), contents(t, r.source))
		})
	}
}

// changing is a source whose file is changed each time that its reading has begun.
type changing struct {
	FS
	change func()
}

func (c changing) Open(name string, offset int64) (io.ReadCloser, error) {
	file, err := c.FS.Open(name, offset)
	if err != nil {
		return nil, err
	}
	start := make([]byte, 1000)
	_, err = io.ReadFull(file, start)
	c.change()
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), file), file}, err
}

func TestASourceThatChangesIsReadAnewUnlessItOnlyGrew(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		for kind, wantReads := range map[string]int{"grows": 1, "changes once": 2, "keeps changing": 3} {
			source, reads := r.source+"/f", 0
			write(t, source, strings.Repeat("0", 1<<20))
			write(t, r.target+"/f", "old")
			c := r.copy("f", Replace)
			c.From = changing{c.From, func() {
				reads++
				switch {
				case kind == "grows":
					write(t, source, strings.Repeat("0", 1<<20)+"more")
				case reads == 1 || kind == "keeps changing":
					write(t, source, strings.Repeat(fmt.Sprint(reads), 1<<20))
					check(t, os.Chtimes(source, time.Time{}, time.Now().Add(time.Duration(reads)*time.Hour)))
				}
			}}
			result, err := c.Run(t.Context())
			check(t, err)
			want := contents(t, r.source)
			if kind == "keeps changing" {
				want["f"] = "old"
			}
			same(t, contents(t, r.target), want)
			if reads != wantReads || (result.Problems != nil) != (kind == "keeps changing") {
				t.Errorf("%s: %d reads, %v", kind, reads, result.Problems)
			}
		}
	})
}
