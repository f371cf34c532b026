package config

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func sourceWith(t testing.TB, text string) Source {
	t.Helper()
	s := Source{Path: filepath.Join(t.TempDir(), "config.toml")}
	if err := os.WriteFile(s.Path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "[font]\nsize = 12\n[appearance]\ntheme = \"light\"\n[keys]\nnew_tab = \"f2\"\n"
	want := sourceWith(t, clean).Load()
	if want.Err != nil || want.Config.Font.Size != 12 || want.Config.Keys["new_tab"] != "f2" {
		t.Fatalf("clean file: %+v", want)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"crlf":   strings.ReplaceAll(clean, "\n", "\r\n"),
		"bom":    "\ufeff" + clean,
		"utf-16": utf16,
		"blanks": "\n\n" + strings.ReplaceAll(clean, "\n", "  \n\n"),
		"case":   "[Font]\nSIZE = 12\n[Appearance]\nTheme = \"Light\"\n[KEYS]\nNew_Tab = \"f2\"",
	} {
		if got := sourceWith(t, text).Load(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestBrokenFileNamesItsLine(t *testing.T) {
	for _, text := range []string{
		"\n[font]\nsize = 3\n",
		"\n[font]\nsize = nan\n",
		"\n[font]\nsize = \"big\"\n",
		"\n[font]\nsize 3\n",
		"\n\nfont = {size = 300}\n",
		"\n\nterminal.scrollback = -1\n",
		"[font]\nsize = 9\nSize = 11\n",
		"\n[colors]\ncursor = \"red\"\n",
	} {
		got := sourceWith(t, text).Load()
		if got.Err == nil || !strings.Contains(got.Err.Error(), "line 3") || !reflect.DeepEqual(got.Config, Default()) {
			t.Errorf("%q: %v", text, got.Err)
		}
	}
}

func TestUnknownKeyIsOnlyAWarning(t *testing.T) {
	got := sourceWith(t, "[font]\nsise = 3\nsize = 14\n").Load()
	if got.Err != nil || got.Config.Font.Size != 14 || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "line 2: font.sise") {
		t.Fatalf("%+v", got)
	}
}

func TestSaveKeepsTheRestOfTheFile(t *testing.T) {
	target := sourceWith(t, "# mine\r\n[colors]\r\ncursor = \"#ff0000\"  # red\r\n\r\n[font]\r\nsize = 9")
	link := Source{Path: filepath.Join(t.TempDir(), "config.toml")}
	if err := os.Symlink(target.Path, link.Path); err != nil {
		t.Fatal(err)
	}
	for _, change := range [][2]string{{"colors.cursor", "#00ff00"}, {"font.family", `A "B"`}, {"window.confirm_close", "FALSE"}} {
		if err := link.Save(change[0], change[1]); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := os.ReadFile(target.Path)
	want := "# mine\r\n[colors]\r\ncursor = \"#00ff00\"  # red\r\n\r\n[font]\r\n" +
		"size = 9\r\nfamily = \"A \\\"B\\\"\"\r\n\r\n[window]\r\nconfirm_close = false\r\n"
	if string(got) != want {
		t.Fatalf("got %q", got)
	}
}

func TestSaveLeavesWhatItCannotChange(t *testing.T) {
	for _, text := range []string{"[font\n", "font = {size = 9}\n"} {
		s := sourceWith(t, text)
		err := s.Save("font.size", "12")
		if got, _ := os.ReadFile(s.Path); err == nil || string(got) != text {
			t.Errorf("%q became %q, error %v", text, got, err)
		}
	}
}

func TestAnyTextSurvivesSaving(t *testing.T) {
	s := sourceWith(t, "")
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		if err := s.Save("terminal.shell", text); err != nil {
			t.Fatal(err)
		}
		if got := s.Load(); got.Err != nil || got.Config.Terminal.Shell != text {
			t.Fatalf("%+v", got)
		}
	})
}

func TestEverySettingIsItsFieldInTheFile(t *testing.T) {
	c, s, fields := Default(), sourceWith(t, ""), 0
	for _, setting := range c.Settings() {
		if err := s.Save(setting.Key, setting.Value.String()); err != nil {
			t.Error(err)
		}
	}
	for field := range reflect.TypeOf(c).Fields() {
		if field.Type.Kind() == reflect.Struct {
			fields += field.Type.NumField()
		}
	}
	if got := s.Load(); len(got.Warnings) > 0 || fields != len(c.Settings()) {
		t.Fatalf("%d fields, %d settings, warnings %v", fields, len(c.Settings()), got.Warnings)
	}
}

func TestWatchSeesAReplacedFile(t *testing.T) {
	s := sourceWith(t, "")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	go func() {
		for ctx.Err() == nil { // until the watch is in place
			_ = s.Save("font.size", "20")
			time.Sleep(3 * settle)
		}
	}()
	var size float64
	if err := s.Watch(ctx, func(l Loaded) { size = l.Config.Font.Size; cancel() }); err != nil || size != 20 {
		t.Fatalf("size %v, error %v", size, err)
	}
}
