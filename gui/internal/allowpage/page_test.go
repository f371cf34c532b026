package allowpage

import (
	"testing"

	"hearth/gui/internal/pagetest"
	"hearth/inference/mcp"
	"hearth/internal/testkit/mcpserver"
	"hearth/sessions/hosts"
	"hearth/store/config"
)

func open(t *testing.T) *pagetest.Window {
	w := pagetest.New(t.Context(), t, config.Default())
	p := New(w.Env)
	w.Content, w.Env.Changed = p.Layout, p.Reload
	p.Reload()
	return w
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestACommandIsAddedAndRemoved(t *testing.T) {
	w, dir := open(t), t.TempDir()
	w.Click("Allow a command…")
	w.Enter("go test")
	w.See("needs a folder")
	w.Click("Folder")
	w.Enter(dir)
	w.See("go test …", "In "+dir)
	if rules := w.Env.Core.Allowed.For(t.Context(), nil, dir); len(rules) != 1 {
		t.Fatalf("the rules are %v", rules)
	}
	w.Click("Remove")
	w.See("No command is remembered")

	w.Click("Allow a command…")
	w.Enter("bash -c")
	w.See("can run any other command")
}

func TestACommandIsAllowedOnAHost(t *testing.T) {
	w := open(t)
	_, err := w.Env.Core.Hosts.Save(hosts.Host{Name: "web", Address: "192.0.2.1"}, "")
	check(t, err)
	w.Click("Allow a command…")
	w.Type("systemctl reload nginx")
	w.Click("Only with exactly these arguments")
	w.Click("Machine")
	w.Click("On web")
	w.Click("Allow")
	w.See("On web · since")
	web, err := w.Env.Core.Hosts.Resolve(t.Context(), "web")
	check(t, err)
	if rules := w.Env.Core.Allowed.For(t.Context(), &web, "/srv"); len(rules) != 1 || !rules[0].Exact {
		t.Fatalf("the rules are %v", rules)
	}
}

func TestAToolIsListedAndRemoved(t *testing.T) {
	w := open(t)
	registry := w.Env.Core.MCP
	check(t, registry.Add(t.Context(), mcp.Server{Name: "odd", Command: mcpserver.NewOdd(t).Command}))
	_, err := registry.Refresh(t.Context(), "odd")
	check(t, err)
	check(t, registry.Change("odd", func(s *mcp.Server) error {
		echo, _ := s.FindTool("echo")
		s.AllowTool(echo, true)
		return nil
	}))
	w.Env.Changed()
	w.See("echo", "Of the server odd, with any arguments")
	w.Click("Remove")
	w.See("No tool is allowed")
	if s, err := registry.Find("odd"); err != nil || len(s.Allowed) != 0 {
		t.Errorf("still allowed: %v, %v", s.Allowed, err)
	}
}
