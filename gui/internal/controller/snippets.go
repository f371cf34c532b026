package controller

import (
	"cmp"
	"context"

	"hearth/agentcore/chat"
	"hearth/agentcore/snippet"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/snippetview"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
)

// These are positions in what [codeSender.snippetButtons] returns.
const (
	insertButton = iota
	runButton
)

// snippetController is the library of snippets and the editor. It implements [snippetview.Host].
type snippetController struct {
	base
	screen *snippetview.Screen // nil while its tab is closed
	sender codeSender
}

func (c *snippetController) register() {
	c.sender = codeSender{env: c.w.Env(), own: true}
	c.w.Register(window.Hooks{Reload: c.reload})

	ranCommands := c.needsPanel("The agent has run no command yet", func(p *agentpanel.Panel) bool { return len(p.RowSnippets()) > 0 })
	c.add("snippets", "Snippets", "ctrl+alt+shift+e", nil, func() { c.open() })
	c.addForPane("snippet_insert", "Insert a snippet…", "ctrl+alt+shift+i", c.needsTerminal, func(p *pane.Pane) {
		c.pick(p, insertButton)
	})
	c.addForPane("snippet_run", "Run a snippet…", "", c.needsTerminal, func(p *pane.Pane) { c.pick(p, runButton) })
	c.addForPane("snippet_save", "Save the selection as snippet…", "", c.needsSelectedText(), func(p *pane.Pane) {
		c.saveCode(chat.Code{Text: p.Selection()})
	})
	c.addForPanel("agent_save_snippet", "Agent: save a command as snippet…", "", ranCommands, func(p *agentpanel.Panel) {
		c.choose(p.RowSnippets())
	})
	c.add("open_file", "Open a file in the editor…", "", nil, func() { c.open().AskFile() })
	c.addForPane("open_selected_file", "Open the selected file in the editor", "", c.needsSelectedFile, c.editSelectedFile)
}

// menuActions is this feature's part of a pane's context menu.
func (c *snippetController) menuActions(p *pane.Pane) []string {
	if _, ok := chat.FileName(p.Selection()); ok {
		return []string{"open_selected_file", "snippet_save"}
	}
	if p.Selection() != "" {
		return []string{"snippet_save"}
	}
	return []string{"snippet_insert"}
}

// open goes to the Snippets tab.
func (c *snippetController) open() *snippetview.Screen {
	c.w.OpenScreen("Snippets", func() window.Screen {
		c.screen = snippetview.New(c.w.Env(), c)
		return window.Screen{View: c.screen, Actions: c.screen.Actions, Unsaved: c.screen.Unsaved, Close: c.close}
	})
	c.screen.Reload()
	return c.screen
}

func (c *snippetController) close() {
	c.screen.Close()
	c.screen = nil
}

func (c *snippetController) reload() {
	if c.screen != nil {
		c.screen.Reload()
	}
}

func (c *snippetController) SendButtons(s snippet.Snippet) []markdown.CodeButton {
	return c.sender.snippetButtons(c.w.Tabs.LastPane(), s)
}

func (c *snippetController) Place() (snippetview.Place, error) {
	if p := c.w.Tabs.LastPane(); p != nil {
		return filePlace(p)
	}
	return snippetview.Place{}, nil
}

// Secrets returns the known passwords of all windows, because text may have been copied from any of them.
func (c *snippetController) Secrets() (all []string) {
	for _, w := range append(c.w.Others(), c.w) {
		for _, p := range w.Tabs.Panes() {
			all = append(all, p.Session.Secrets()...)
		}
	}
	return all
}

func (c *snippetController) needsSelectedFile() string {
	p := c.w.ActivePane()
	if p == nil {
		return c.needsTerminal()
	}
	name, ok := chat.FileName(p.Selection())
	if !ok {
		return "Select a file's name first"
	}
	if _, err := placeOfFile(p, name); err != nil {
		return widget.Sentence(err.Error())
	}
	return ""
}

func (c *snippetController) editSelectedFile(p *pane.Pane) {
	name, _ := chat.FileName(p.Selection())
	place, err := placeOfFile(p, name)
	if err != nil {
		c.w.ShowError(err)
		return
	}
	c.open().OpenFile(place, name)
}

// saveAs asks what to call a draft, and keeps it.
func (c *snippetController) saveAs(draft snippet.Snippet) { c.saveAsThen(draft, func() {}) }

func (c *snippetController) saveAsThen(draft snippet.Snippet, kept func()) {
	edit := func(draft snippet.Snippet) { c.open().Draft(draft) }
	snippetview.SaveAs(c.w.Env(), draft, edit, func() {
		kept()
		c.reload()
	})
}

func (c *snippetController) saveCode(code chat.Code) {
	language := cmp.Or(code.Language, snippet.Detect("", code.Text), "bash")
	c.saveAs(snippet.Snippet{Name: snippet.Name(code.Text, language), Language: language, Text: code.Text + "\n"})
}

// pick lists the library, and presses one of the chosen snippet's buttons for a pane.
func (c *snippetController) pick(p *pane.Pane, button int) {
	env := c.w.Env()
	list := func(context.Context) ([]snippet.Snippet, error) { return env.Core.Snippets.List(snippet.Query{}) }
	page.Go(env, list, func(all []snippet.Snippet, err error) {
		env.Report(err)
		prompt := "Insert a snippet"
		if button == runButton {
			prompt = "Run a snippet"
		}
		if choices := c.choicesFor(p, all, button); len(choices) > 0 {
			snippetview.Pick(env.UI, prompt, all, choices)
		} else if err == nil {
			env.UI.Toast("There is no such snippet yet. Add one in Snippets.")
		}
	})
}

func (c *snippetController) choicesFor(p *pane.Pane, all []snippet.Snippet, button int) map[string]snippetview.Choice {
	sender, choices := &codeSender{env: c.w.Env(), own: true}, map[string]snippetview.Choice{}
	for _, s := range all {
		if buttons := sender.snippetButtons(p, s); button < len(buttons) && s.Category != snippet.Headers {
			choices[s.Name] = snippetview.Choice{Disabled: buttons[button].Disabled, Do: buttons[button].Do}
		}
	}
	return choices
}
