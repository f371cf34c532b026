package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
	"hearth/internal/testkit/sshd"
)

func TestBrowsingAndRenaming(t *testing.T) {
	t.Parallel()
	server := sshd.Start(t, sshd.Options{})
	host, _ := connect(t, server)
	for _, fsys := range []FS{Local(), host} {
		dir := t.TempDir()
		for _, name := range []string{"B", "a", "z/x"} {
			write(t, dir+"/"+name, name)
		}
		check(t, os.Symlink("z", dir+"/link"))
		l, err := Browse(t.Context(), fsys, dir+"/z/../B")
		check(t, err)
		got := ""
		for _, row := range l.Rows {
			got += fmt.Sprint(row.Name, ":", row.Folder, " ")
		}
		if l.Dir != dir || l.File != "B" || got != "link:true z:true a:false B:false " {
			t.Errorf("got %s, %s, %s", l.Dir, l.File, got)
		}
		l, err = Browse(t.Context(), fsys, dir+"/gone")
		if !errors.Is(err, fs.ErrNotExist) || l.Dir != dir+"/gone" {
			t.Errorf("got %s, %v", l.Dir, err)
		}
		if a, b := fsys.Rename(dir+"/a", dir+"/B"), fsys.Mkdir(dir+"/z"); !errors.Is(a, fs.ErrExist) || !errors.Is(b, fs.ErrExist) {
			t.Errorf("got %v, %v", a, b)
		}
		check(t, fsys.Rename(dir+"/z", dir+"/y"))
		same(t, contents(t, dir), map[string]string{"B": "B", "a": "a", "y/x": "z/x", "link": "-> z"})
	}
	if l, err := Browse(t.Context(), host, "~"); err != nil || l.Dir != server.Home {
		t.Errorf("home is %s, %v", l.Dir, err)
	}
}

func TestAnyNameIsShownInertlyAndStaysInItsFolder(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{".", "/", "\x00", "\xff", "\x1b", "\u202e", "\u2028", "\u0085"}))
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, "pieces"), "")
		if shown := Shown(name); !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(r rune) bool {
			return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		}) {
			t.Errorf("shown as %q", shown)
		}
		if CheckName(name) == nil && path.Dir(path.Join("/a/b", name)) != "/a/b" {
			t.Errorf("%q passes", name)
		}
	})
}
