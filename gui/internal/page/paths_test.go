package page_test

import (
	"os"
	"path/filepath"
	"testing"

	"gioui.org/io/key"

	"hearth/gui/internal/pagetest"
	"hearth/gui/internal/widget"
	"hearth/internal/testkit/sshd"
	"hearth/store/config"
)

func TestAPathOnAHostIsCompletedOnRequest(t *testing.T) {
	server := sshd.Start(t, sshd.Options{})
	if err := os.MkdirAll(filepath.Join(server.Home, "site", "releases"), 0o700); err != nil {
		t.Fatal(err)
	}
	w := pagetest.New(t.Context(), t, config.Default())
	w.Env.Core.Hosts.ConfigFile = server.ConfigFile
	var chosen string
	w.Env.UI.AskPath(w.Env.PathOnHost(widget.FolderPath, server.Alias), "Where?", "", "", "Use", func(path string) { chosen = path })
	w.See("Where?")
	w.Type(server.Home + "/site/re")
	w.Send(key.Event{Name: key.NameDownArrow})
	w.Click("releases/")
	w.Click("Use")
	if want := server.Home + "/site/releases/"; chosen != want {
		t.Errorf("chose %q, want %q", chosen, want)
	}
}
