package lookimport

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
	"hearth/store/config"
)

// summary is the settings that an import gives, or its error.
func summary(path string) string {
	look, err := Read(path)
	if err != nil {
		return err.Error()
	}
	c, err := config.Default().With(look.Changes(config.Default())...)
	if err != nil {
		return "unusable: " + err.Error()
	}
	text := fmt.Sprintf("%s: %q %g, opacity %g, %s\n", look.Terminal, c.Font.Family, c.Font.Size, c.Appearance.Opacity, c.Appearance.Theme)
	for _, light := range []bool{false, true} {
		v := c.Variant(light)
		text += fmt.Sprintf("%s: %v on %v, cursor %v, selection %v, red %v, bright blue %v\n",
			v.Title, v.Foreground, v.Background, v.Cursor, v.Selection, v.ANSI[1], v.ANSI[12])
	}
	return text + strings.Join(look.Notes, "\n")
}

// Each case is a home folder. Its first file is imported, and its comment is the result.
func TestCases(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	savings := map[string]func(string) string{
		"plain":        func(s string) string { return s },
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	}
	for _, name := range cases {
		for how, save := range savings {
			t.Run(filepath.Base(name)+" "+how, func(t *testing.T) {
				archive, err := txtar.ParseFile(name)
				if err != nil {
					t.Fatal(err)
				}
				home := t.TempDir()
				for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_DIRS", "GHOSTTY_RESOURCES_DIR"} {
					t.Setenv(variable, home)
				}
				for i, file := range archive.Files {
					archive.Files[i].Data = []byte(save(string(file.Data)))
				}
				if err := txtar.Write(archive, home); err != nil {
					t.Fatal(err)
				}
				got := strings.ReplaceAll(summary(filepath.Join(home, archive.Files[0].Name)), home, "~")
				if want := string(archive.Comment); strings.TrimSpace(got) != strings.TrimSpace(want) {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			})
		}
	}
}

func TestAnyFileGivesUsableSettingsOrAnError(t *testing.T) {
	words := []string{
		"font_size", "font-size", "background", "color3", "palette", "theme", "font_family", "background-opacity", "[font]", "size",
		"include", "config-file", "config", " ", " ", "=", " = ", "\n", "\n", "\\",
		"#", "#123456", "nan", "1e9", "0", "-1", "\"", "rgb:", "Nord",
	}
	path := filepath.Join(t.TempDir(), "config")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), "")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := summary(path); strings.HasPrefix(got, "unusable") {
			t.Fatal(got)
		}
	})
}
