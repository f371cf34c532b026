//go:build unix

package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLocaleFor(t *testing.T) {
	installed := t.TempDir()
	for _, name := range []string{"de_AT.UTF-8", "zh_CN.UTF-8"} {
		if err := os.Mkdir(filepath.Join(installed, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{
		"de_AT@currency=EUR\n": "de_AT.UTF-8",
		"zh-Hans_CN":           "zh_CN.UTF-8",
		"en_DE":                "en_US.UTF-8",
		"":                     "en_US.UTF-8",
	} {
		if got := localeFor(name, installed); got != want {
			t.Errorf("%q gives %s, want %s", name, got, want)
		}
	}
}

func TestLoginPath(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	const profile = "printf Welcome\nPATH='/my tools':$PATH\ntrap 'echo Bye' EXIT\n"
	if err := os.WriteFile(filepath.Join(home, ".bash_profile"), []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := loginPath("bash"); !strings.HasPrefix(got, "/my tools:") || strings.Contains(got, "Bye") {
		t.Errorf("PATH is %q", got)
	}
	if got := loginPath("false"); got != "" {
		t.Errorf("a broken shell gives %q", got)
	}
}
