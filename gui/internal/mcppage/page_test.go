package mcppage

import (
	"testing"

	"hearth/gui/internal/pagetest"
	"hearth/inference/mcp"
	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/mcpserver"
	"hearth/store/config"
)

func open(t *testing.T) *pagetest.Window {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/none")
	w := pagetest.New(answers.Typed(t.Context(), "a master password", "a master password"), t, config.Default())
	p := New(w.Env)
	w.Content, w.Env.Changed = p.Layout, p.Reload
	p.Reload()
	w.See("No servers yet.")
	return w
}

func fill(w *pagetest.Window, label, text string) {
	w.Click(label)
	w.Type(text)
}

func TestAddSwitchAndRemove(t *testing.T) {
	w, odd := open(t), mcpserver.NewOdd(t)
	w.Click("Add a server…")
	fill(w, "Server's name", "odd")
	fill(w, "Server's command or URL", mcp.Server{Command: odd.Command}.Address())
	w.Click("Add a variable")
	fill(w, "Variable's name", "OWN")
	fill(w, "Variable's value", "its-own-key")
	w.Click("Save")
	w.See("Does die")
	if names, _ := w.Env.Core.Vault.Names(); len(names) != 1 || names[0] != "mcp/odd/OWN" {
		t.Errorf("the vault has %v", names)
	}

	w.Click("Run odd__echo unasked")
	w.See("9 tools, 1 allowed")
	w.Click("Use odd__die")
	w.See("9 tools, 1 allowed, 1 off")
	odd.Describe(t, "Something else")
	w.Click("Edit…")
	w.Click("Save")
	w.See("Something else", "The server has changed it since you allowed it.")

	w.Click("Hosts")
	w.Click("Use odd on other hosts")
	w.Click("Use odd")
	w.Until("both switches are stored", func() bool {
		s, _ := w.Env.Core.MCP.Find("odd")
		return s.Disabled && !s.EnabledOn("web") && s.EnabledOn(mcp.ThisComputer)
	})
	w.Click("Remove odd")
	w.Click("Remove")
	w.See("No servers yet.")
}

func TestProblemsAreShown(t *testing.T) {
	w := open(t)
	w.Click("Add a server…")
	fill(w, "Server's name", "late")
	w.Click("Save")
	w.See("needs a program or a URL")
	fill(w, "Server's command or URL", "no-such-program --flag")
	w.Click("Save")
	w.See("no-such-program was not found", "Tools not listed yet")
}
