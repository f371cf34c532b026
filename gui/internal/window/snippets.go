package window

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/chat"
	"hearth/agentcore/snippet"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/snippetview"
	"hearth/gui/internal/widget"
)

// snippetHost is the Snippets tab in the window.
type snippetHost struct {
	*snippetview.Screen
	sender codeSender
}

// snippetTab returns that tab, or nil.
func (w *Window) snippetTab() *snippetHost {
	for _, t := range w.tabs {
		if h, ok := t.page.(*snippetHost); ok {
			return h
		}
	}
	return nil
}

func (w *Window) openSnippets() *snippetHost {
	w.openScreen("Snippets", func() screen {
		h := &snippetHost{sender: codeSender{w: w, own: true}}
		h.Screen = snippetview.New(w.pageEnv(), h)
		return h
	})
	h := w.snippetTab()
	h.Reload()
	return h
}

// lastPane is the one that had the keyboard last, or nil.
func (w *Window) lastPane() *pane {
	if i := slices.IndexFunc(w.chats.used, func(p *pane) bool { return !p.ended }); i >= 0 {
		return w.chats.used[i]
	}
	return nil
}

func (h *snippetHost) CodeButtons(code chat.Code) []markdown.CodeButton {
	return h.sender.buttons(h.sender.w.lastPane(), code)
}

func (h *snippetHost) Place() (snippetview.Place, error) {
	if p := h.sender.w.lastPane(); p != nil {
		return p.filePlace()
	}
	return snippetview.Place{}, nil
}

func (h *snippetHost) Secrets() (all []string) {
	for _, p := range h.sender.w.panes() {
		all = append(all, p.session.Secrets()...)
	}
	return all
}

// editFile opens a file that the pane's screen names.
func (p *pane) editFile(name string) {
	place, err := p.placeOfFile(name)
	if err != nil {
		p.w.showError(err)
		return
	}
	p.w.openSnippets().OpenFile(place, name)
}

// saveSnippet asks what to call a draft, and keeps it.
func (w *Window) saveSnippet(draft snippet.Snippet) {
	snippetview.SaveAs(w.pageEnv(), draft, func(draft snippet.Snippet) { w.openSnippets().Draft(draft) }, w.reloadSnippets)
}

func (w *Window) saveCode(code chat.Code) {
	language := cmp.Or(code.Language, snippet.Detect("", code.Text), "bash")
	w.saveSnippet(snippet.Snippet{Name: snippet.Name(code.Text, language), Language: language, Text: code.Text + "\n"})
}

func (w *Window) reloadSnippets() {
	if h := w.snippetTab(); h != nil {
		h.Reload()
	}
}

// pickSnippet lists the library for a pane. which is 0 for Insert and 1 for Run.
func (p *pane) pickSnippet(which int) {
	w := p.w
	env, sender := w.pageEnv(), &codeSender{w: w, own: true}
	page.Go(env, func(context.Context) ([]snippet.Snippet, error) { return w.core.Snippets.List(snippet.Query{}) }, func(all []snippet.Snippet, err error) {
		var items []widget.MenuItem
		for _, s := range all {
			if buttons := sender.buttons(p, chat.Code{Language: cmp.Or(s.Language, "sh"), Text: s.Text}); which < len(buttons) && s.Category != snippet.Headers {
				about := slices.DeleteFunc(slices.Concat([]string{s.Name, s.Category}, s.Tags, []string{s.Description}), func(s string) bool { return s == "" })
				items = append(items, widget.MenuItem{Label: strings.Join(about, " · "), Hint: s.System, Disabled: buttons[which].Disabled, Do: buttons[which].Do})
			}
		}
		if env.Report(err); len(items) > 0 {
			w.palette.Open(w.ui, items)
		} else if err == nil {
			w.ui.Toast("There is no such snippet yet. Add one in Snippets.")
		}
	})
}

// confirmDiscarding asks before the editor's changes are lost, and reports whether it did ask.
func (w *Window) confirmDiscarding(proceed func()) bool {
	h := w.snippetTab()
	if h == nil || len(h.Unsaved()) == 0 {
		return false
	}
	if w.confirming != nil {
		w.confirming.Close()
	}
	w.confirming = &widget.Dialog{
		Title: "Discard unsaved changes?", Text: "Not saved: " + english.WordSeries(h.Unsaved(), "and") + ".", Default: "Cancel",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Discard", Do: func(layout.Context) {
			h.Close()
			proceed()
		}}},
	}
	w.confirming.Open(w.ui)
	return true
}

// editorActions are those of the Snippets tab while it is shown, for the palette.
func (w *Window) editorActions() []widget.MenuItem {
	if h, ok := w.current.page.(*snippetHost); ok {
		return h.Actions()
	}
	return nil
}

func (w *Window) snippetActions() []action {
	terminal := w.needs("", nil)
	named := func() string {
		if why := terminal(); why != "" {
			return why
		} else if name, ok := chat.FileName(w.activePane().selection()); !ok {
			return "Select a file's name first"
		} else if _, err := w.activePane().placeOfFile(name); err != nil {
			return widget.Sentence(err.Error())
		}
		return ""
	}
	return []action{
		{"snippets", "Snippets", "ctrl+alt+shift+e", nil, plain(func() { w.openSnippets() })},
		{"snippet_insert", "Insert a snippet…", "ctrl+alt+shift+i", terminal, plain(func() { w.activePane().pickSnippet(0) })},
		{"snippet_run", "Run a snippet…", "", terminal, plain(func() { w.activePane().pickSnippet(1) })},
		{"snippet_save", "Save the selection as snippet…", "", w.needs("Select some text first", func(p *pane) bool { return strings.TrimSpace(p.selection()) != "" }),
			plain(func() { w.saveCode(chat.Code{Text: w.activePane().selection()}) })},
		{"agent_save_snippet", "Agent: save a command as snippet…", "", w.needs("The agent has run no command yet", func(p *pane) bool { return len(p.agent.RowSnippets()) > 0 }),
			plain(func() { w.palette.Open(w.ui, w.activePane().agent.RowSnippets()) })},
		{"open_file", "Open a file in the editor…", "", nil, plain(func() { w.openSnippets().AskFile() })},
		{"open_selected_file", "Open the selected file in the editor", "", named, plain(func() {
			name, _ := chat.FileName(w.activePane().selection())
			w.activePane().editFile(name)
		})},
	}
}

// snippetMenu is the snippets' part of a pane's context menu.
func (p *pane) snippetMenu() []string {
	if _, ok := chat.FileName(p.selection()); ok {
		return []string{"open_selected_file", "snippet_save"}
	} else if p.selection() != "" {
		return []string{"snippet_save"}
	}
	return []string{"snippet_insert"}
}
