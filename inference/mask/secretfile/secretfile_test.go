//go:build unix

package secretfile

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"hearth/inference/mask"
)

func TestTheShellAndThisComputerFindTheSameSecrets(t *testing.T) {
	home, dir := t.TempDir(), filepath.Join(t.TempDir(), "my [app]", "web")
	t.Setenv("HOME", home)
	for name, content := range map[string]string{
		filepath.Join(home, ".aws", "credentials"): "[default]\r\naws_secret_access_key = inHome7Walnut\r\n",
		filepath.Join(dir, ".env.local"):           "DB_PASSWORD=inFolder7Walnut",
		filepath.Join(dir, "api", ".env"):          "DB_PASSWORD=below7Walnut\n",
		filepath.Join(dir, "..", ".pgpass"):        "db:5432:app:app:above7Walnut\n",
		filepath.Join(dir, ".env.example"):         "DB_PASSWORD=example7Walnut\n",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// Some password managers serve .env through a pipe, which would block a reader.
	if err := syscall.Mkfifo(filepath.Join(dir, ".env"), 0o600); err != nil {
		t.Fatal(err)
	}

	here := new(mask.Known)
	ReadHome(here)
	ReadFolder(here, dir)

	listed, listing := new(mask.Known), NewListing()
	shell := exec.CommandContext(t.Context(), "sh", "-c", listing.Command())
	shell.Dir = dir
	output, err := shell.Output()
	if err != nil {
		t.Fatal(err)
	}
	listing.Read(listed, string(output))

	for name, known := range map[string]*mask.Known{"here": here, "by the shell": listed} {
		masker := mask.Masker{Known: known}
		got := masker.Text("inHome7Walnut inFolder7Walnut below7Walnut above7Walnut example7Walnut")
		if got != "*** *** *** *** example7Walnut" {
			t.Errorf("%s: %q", name, got)
		}
	}
}
