package source

import (
	"os"
	"path/filepath"
	"testing"
)

func walk(t *testing.T, dir string, roots ...string) map[string]string {
	t.Helper()
	for i := range roots {
		roots[i] = filepath.Join(dir, roots[i])
	}
	found, err := Walk(t.Context(), roots, filepath.Join(dir, "data"))
	if err != nil {
		t.Fatal(err)
	}
	reasons := map[string]string{}
	for _, f := range found.Files {
		reasons[f.Path[len(dir)+1:]] = f.Skipped
	}
	return reasons
}

func TestWhatIsSkippedAndWhy(t *testing.T) {
	const ignored = "named by .gitignore"
	dir := t.TempDir()
	want := map[string]string{
		"a.md": "", "keep.log": "", "sub/top.txt": "", "sub/cache": "", "sub/again.log": "", "conf/secrets.yaml.example": "", "#note": "",
		"x.log": ignored, "sub/y.log": ignored, "top.txt": ignored, "doc/a/b/draft.md": ignored,
		"doc/draft.md": ignored, "my file": ignored,
		"ID_RSA": reasonSecret, "conf/prod.env": reasonSecret, "conf/secrets.yml": reasonSecret, ".profile": "hidden",
		"app.min.js": "a generated file or a backup",
	}
	texts := map[string]string{
		".gitignore":     "\ufeff*.log\r\n!keep.log\r\n\r\n/top.txt  \r\ncache/\r\ndoc/**/draft.md\r\n#note\r\nmy file\r\n[\r\n",
		"sub/.gitignore": "!again.log",
		"cache/a":        "", "node_modules/a": "", "data/a": "", ".git/HEAD": "", ".ssh/notes": "", "huge": "",
	}
	for name := range want {
		texts[name] = ""
	}
	for name, text := range texts {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal(name)
		}
	}
	if os.Symlink("ID_RSA", filepath.Join(dir, "link")) != nil || os.Truncate(filepath.Join(dir, "huge"), MaxSize+1) != nil {
		t.Fatal("no link, or no large file")
	}
	check := func(got, want map[string]string) {
		t.Helper()
		for name, reason := range want {
			if found, listed := got[name]; !listed || found != reason {
				t.Errorf("%s: %q (listed: %v), want %q", name, found, listed, reason)
			}
		}
	}
	all := walk(t, dir, ".")
	check(all, want)
	check(all, map[string]string{
		"cache":        ignored,
		"node_modules": "a build folder",
		"data":         "Hearth's own data",
		"link":         "a link",
		"huge":         "larger than 50 MiB",
	})
	check(walk(t, dir, "sub"), map[string]string{"sub/y.log": ignored, "sub/top.txt": ""})
	check(walk(t, dir, "x.log", ".", "link", ".ssh/notes", "gone"),
		map[string]string{"x.log": "", ".ssh/notes": reasonSecret, "gone": "not found"})
	check(walk(t, dir, "link"), map[string]string{"link": reasonSecret})
}
