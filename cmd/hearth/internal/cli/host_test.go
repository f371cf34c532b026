package cli

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/sshd"
)

func TestHostAndVaultCommands(t *testing.T) {
	server := sshd.StartLogin(t, sshd.Login{Password: "open-sesame"}, sshd.Options{})
	runScripts(t, "hosts", scriptCommands{
		"replies": serveAskReplies,
		// sshd sets $SSH_CONFIG, whose host box takes the password open-sesame.
		"sshd":    func(ts *testscript.TestScript, _ bool, _ []string) { ts.Setenv("SSH_CONFIG", server.ConfigFile) },
		"nowhere": expectNowhere,
	})
}

// expectNowhere is "nowhere TEXT": no file of Hearth's holds the text.
func expectNowhere(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.Getenv("HEARTH_HOME"), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(args[0])) {
			ts.Fatalf("%s holds %s", path, args[0])
		}
		return err
	}))
}
