package workflowview

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gioui.org/layout"

	"hearth/agentcore/snippet"
	"hearth/agentcore/workflow"
	"hearth/gui/internal/pagetest"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

func TestVariants(t *testing.T) {
	server := scripted.Start(scripted.Say("```\nfi\n```"), scripted.Say("```\ndone\n```"),
		scripted.Fail(400, "not today"), scripted.Say("```\nputs 1\n```"))
	defer server.Close()
	w := pagetest.New(t.Context(), t, config.Default())
	w.Env.Changed, w.Content = func() {}, func(layout.Context) layout.Dimensions { return layout.Dimensions{} }
	if err := w.Env.Core.Profiles.Add(profile.Profile{Name: "p", Provider: profile.OpenAI, URL: server.URL, Model: "m"}); err != nil {
		t.Fatal(err)
	}
	var screen *Screen
	var draft snippet.Snippet
	source := func() (workflow.Source, error) { return workflow.Source{Goal: "count files"}, nil }
	Open(w.Env, source, func(s snippet.Snippet, kept func()) {
		draft = s
		kept()
	}, func(s *Screen) {
		screen, w.Content = s, func(gtx layout.Context) layout.Dimensions { return s.Layout(gtx, w.Env.UI) }
	})
	w.Click("Ruby")
	w.Click("11 of 11 on")
	w.Click("Strict mode")
	w.Click("Further instructions")
	w.Enter("be brief")
	w.See("bash finds a syntax error", "unexpected token `done'", "repaired once")
	if asked := server.Requests()[0].Body; !strings.Contains(asked, "be brief") || strings.Contains(asked, "strict mode") {
		t.Error(asked)
	}
	screen.current.editor.Rewrite("ls\n")
	w.See("Changed since the last check")
	w.Click("Check again")
	w.See("bash finds no syntax error")
	w.Click("Save as snippet…")
	w.Frame()
	if draft.Name != "count-files.sh" || draft.Text != "ls\n" || strings.Join(screen.Unsaved(), "") == "Bash" {
		t.Errorf("%+v", draft)
	}

	screen.current = screen.variants[1]
	w.See("not today")
	w.Click("Try again")
	w.See("ruby finds no syntax error")
	path := filepath.Join(t.TempDir(), "a.rb")
	w.Click("Save as file…")
	w.See("Save as a file")
	w.Enter(path)
	w.Until("all is saved", func() bool { return len(screen.Unsaved()) == 0 })
	if text, _ := os.ReadFile(path); !strings.HasSuffix(string(text), "\nputs 1\n") {
		t.Errorf("%s", text)
	}
	if h, err := workflow.Recall(w.Env.Core); err != nil || len(h.Options.Languages) != 2 ||
		h.Options.Without[0] != "strict" || h.Instructions[0] != "be brief" {
		t.Errorf("%v, %+v", err, h)
	}
}
