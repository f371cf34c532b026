package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/agentcore/chat"
	"hearth/internal/testkit/sshd"
	"hearth/sessions"
	"hearth/store/config"
	"hearth/vt"
)

func TestAJournalAndAChatMaskTheHostsSecretFiles(t *testing.T) {
	server, d := sshd.Start(t, sshd.Options{}), newFixture(t)
	d.finish()
	d.check(d.Remove(d.ID))
	project := filepath.Join(server.Home, "work", "app")
	d.check(os.MkdirAll(project, 0o700))
	d.check(os.WriteFile(filepath.Join(server.Home, ".pgpass"), []byte("db:5432:app:app:walnut7Tree\n"), 0o600))
	d.check(os.WriteFile(filepath.Join(project, ".env"), []byte("DB_PASSWORD=maple9Leaf\n"), 0o600))

	d.Core.Hosts.ConfigFile = server.ConfigFile
	remote := &sessions.Remote{Host: server.Alias, Store: d.Core.Hosts}
	pane := sessions.Start(sessions.Spec{Remote: remote, Cols: 80, Rows: 24, ScriptDir: t.TempDir()}, d)
	defer pane.Close()
	var err error
	d.Recorder, err = d.Record(pane, "the host", config.Journal{MaxMB: 1})
	d.check(err)
	awaitDirectory(t, pane, server.Home)
	enter := func(line string) {
		pane.Type(line)
		pane.Press(vt.Key{Code: vt.KeyEnter})
	}
	enter("echo first $(cut -d: -f5 .pgpass)")
	d.print("", "first ***")
	enter("cd work/app")
	awaitDirectory(t, pane, project)
	enter("echo second $(cut -d= -f2 .env)")
	d.print("", "second ***")

	c := chat.Store{Core: d.Core}.Start(chat.Info{})
	c.UseTerminal(pane)
	preview, err := c.Preview(t.Context(), "", "why?", chat.Attachment{Name: "selected", Text: "walnut7Tree maple9Leaf"})
	d.check(err)
	if shown := fmt.Sprintf("%+v", preview); !strings.Contains(shown, "*** ***") {
		t.Errorf("the preview is %s", shown)
	}
}

func awaitDirectory(t *testing.T, pane *sessions.Pane, dir string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); pane.Directory() != dir; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the pane is in %q, not in %q", pane.Directory(), dir)
		}
	}
}
