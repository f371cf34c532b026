//go:build unix

package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pkg/xattr"
)

func TestATreeArrivesWhole(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		root, outside := r.source+"/tree", t.TempDir()
		write(t, outside+"/secret", "not part of the tree")
		for _, size := range []int{0, 1, maxRequestSize, maxRequestSize + 1, 128 << 10, 3<<20 + 7} {
			write(t, fmt.Sprint(root, "/sizes/", size), noise(size))
		}
		for _, name := range []string{"a b", "-rf", "new\nline", "\xff\x1b[2J", "日本語", "*", strings.Repeat("n", 255), "deep/er/.hidden"} {
			write(t, root+"/"+name, name)
		}
		check(t, errors.Join(os.Mkdir(root+"/empty", 0o700), os.Chmod(root+"/a b", 0o400), os.Chmod(root+"/-rf", 0o755),
			os.Symlink(outside, root+"/out"), os.Symlink("nowhere", root+"/dangling"), os.Symlink(".", root+"/loop")))
		past := time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC)
		check(t, errors.Join(os.Chtimes(root+"/a b", past, past), os.Chtimes(root+"/deep", past, past)))

		result, err := r.copy("tree", Skip).Run(t.Context())
		check(t, errors.Join(append(result.Problems, err)...))
		same(t, contents(t, r.target), contents(t, r.source))
		same(t, attributes(t, r.target), attributes(t, r.source))
		if result.Files != 17 || result.TotalFiles != 17 || result.Bytes != result.TotalBytes || result.Counting {
			t.Errorf("progress ends at %+v", result.Progress)
		}

		host := map[bool]FS{true: r.to, false: r.from}[r.upload]
		result, err = Delete(t.Context(), host, nil, r.target+"/tree")
		check(t, errors.Join(append(result.Problems, err)...))
		same(t, attributes(t, r.target), nil)
		same(t, contents(t, outside), map[string]string{"secret": "not part of the tree"})
	})
}

func TestWhatCannotBeCopiedIsReported(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		write(t, r.source+"/d/file", "text")
		write(t, r.source+"/d"+strings.Repeat("/x", maxDepth)+"/deep", "text")
		check(t, syscall.Mkfifo(r.source+"/d/pipe", 0o600))
		c := r.copy("d", Skip)
		c.Items = append(c.Items, Item{r.source + "/gone", r.target + "/gone"}, Item{r.source + "/d/file", r.target + "/d"})
		result, err := c.Run(t.Context())
		check(t, err)
		same(t, contents(t, r.target), map[string]string{"d/file": "text"})
		for _, want := range []string{"pipe: it is a device, socket or pipe", "folders deep", "gone: no such file", "same name"} {
			if !strings.Contains(fmt.Sprint(result.Problems), want) {
				t.Errorf("no %q in %v", want, result.Problems)
			}
		}
	})
}

func TestAnExistingTargetNeedsAChoice(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		write(t, r.source+"/a.tar.gz", "new")
		write(t, r.target+"/a.tar.gz", "old")
		c := r.copy("a.tar.gz", Skip)
		c.Existing = nil
		if result, err := c.Run(t.Context()); err != nil || !errors.Is(errors.Join(result.Problems...), fs.ErrExist) {
			t.Errorf("unasked: %v, %v", result.Problems, err)
		}
		for _, step := range []struct {
			choice Choice
			want   map[string]string
		}{
			{Skip, map[string]string{"a.tar.gz": "old"}},
			{KeepBoth, map[string]string{"a.tar.gz": "old", "a (2).tar.gz": "new"}},
			{KeepBoth, map[string]string{"a.tar.gz": "old", "a (2).tar.gz": "new", "a (3).tar.gz": "new"}},
			{Replace, map[string]string{"a.tar.gz": "new", "a (2).tar.gz": "new", "a (3).tar.gz": "new"}},
		} {
			result, err := r.copy("a.tar.gz", step.choice).Run(t.Context())
			check(t, errors.Join(append(result.Problems, err)...))
			same(t, contents(t, r.target), step.want)
		}
	})
}

func TestMergingDeletesNothingAndFollowsNoLinkOutOfTheFolder(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		outside := t.TempDir()
		write(t, outside+"/file", "outside")
		for _, name := range []string{"both", "new", "folder", "linked/file", "link", "inner"} {
			write(t, r.source+"/d/"+name, "new")
		}
		for _, name := range []string{"both", "old", "folder/kept"} {
			write(t, r.target+"/d/"+name, "old")
		}
		check(t, errors.Join(os.Symlink(outside, r.target+"/d/linked"), os.Symlink(outside+"/file", r.target+"/d/link")))
		write(t, r.target+"/d/real", "old")
		check(t, os.Symlink("real", r.target+"/d/inner"))
		result, err := r.copy("d", Replace).Run(t.Context())
		if err != nil || len(result.Problems) != 3 {
			t.Errorf("got %v, %v", result.Problems, err)
		}
		same(t, contents(t, r.target+"/d"), map[string]string{
			"both": "new", "new": "new", "old": "old", "folder/kept": "old", "linked": "-> " + outside,
			"link": "-> " + outside + "/file", "inner": "-> real", "real": "new"})
		same(t, contents(t, outside), map[string]string{"file": "outside"})
	})
}

func TestAReplacedFileKeepsItsModeAndLinks(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		modes := map[string]fs.FileMode{"private": 0o600, "script": 0o755, "protected": 0o444, "linked": 0o640}
		for i := range 100 { // more than a server has sessions
			modes[fmt.Sprint(i)] = 0o640
		}
		for name, mode := range modes {
			write(t, r.source+"/d/"+name, "new")
			write(t, r.target+"/d/"+name, "the old text")
			check(t, os.Chmod(r.target+"/d/"+name, mode))
		}
		check(t, xattr.Set(r.target+"/d/private", "user.note", []byte("kept")))
		check(t, os.Link(r.target+"/d/linked", r.target+"/twin"))
		write(t, r.source+"/file", "new")
		write(t, r.target+"/real", "old")
		check(t, os.Symlink("real", r.target+"/link"))

		c := r.copy("d", Replace)
		c.Items = append(c.Items, Item{r.source + "/file", r.target + "/link"})
		result, err := c.Run(t.Context())
		check(t, errors.Join(append(result.Problems, err)...))
		for name, mode := range modes {
			if info, err := os.Stat(r.target + "/d/" + name); err != nil || info.Mode() != mode {
				t.Errorf("%s: %v, %v", name, info, err)
			}
		}
		if note, err := xattr.Get(r.target+"/d/private", "user.note"); string(note) != "kept" {
			t.Errorf("its attribute is %q: %v", note, err)
		}
		same(t, contents(t, r.target+"/d"), contents(t, r.source+"/d"))
		check(t, os.RemoveAll(r.target+"/d"))
		same(t, contents(t, r.target), map[string]string{"twin": "new", "real": "new", "link": "-> real"})
	})
}

// misnamed lists extra entries in one folder.
type misnamed struct {
	FS
	dir   string
	extra []Entry
}

func (m misnamed) List(ctx context.Context, dir string) ([]Entry, error) {
	entries, err := m.FS.List(ctx, dir)
	if dir == m.dir {
		entries = append(entries, m.extra...)
	}
	return entries, err
}

func TestListedNamesStayInTheTarget(t *testing.T) {
	source, parent, outside := t.TempDir(), t.TempDir(), t.TempDir()
	write(t, source+"/escape", "text")
	write(t, source+"/real/file", "text")
	check(t, errors.Join(os.Mkdir(source+"/d", 0o755), os.Symlink("../real", source+"/d/twice"), os.Symlink(outside, parent+"/real")))
	from := misnamed{Local(), source + "/d", []Entry{{Name: "../escape"}, {Name: "..", Mode: fs.ModeDir}, {Name: "/"}, {Name: ""},
		{Name: "twice", Mode: fs.ModeDir | 0o755}}}
	result, err := Copy{From: from, To: Local(), Items: []Item{{source + "/d", parent + "/d"}}}.Run(t.Context())
	if err != nil || len(result.Problems) != 5 {
		t.Errorf("got %v, %v", result.Problems, err)
	}
	same(t, contents(t, parent), map[string]string{"d/twice/file": "text", "real": "-> " + outside})
	same(t, contents(t, outside), nil)
}
