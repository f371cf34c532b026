package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/chat"
	"hearth/agentcore/place"
	"hearth/gui/internal/chatview"
	"hearth/gui/internal/pane"
	"hearth/sessions/route"
	"hearth/store/policy"
	"hearth/vt"
)

// recentLines is how many lines are summarised if the shell does not mark the last command's output.
const recentLines = 200

const solveQuestion = "What is the problem here, and how do I solve it?"

// explainController starts chats about what a pane shows.
type explainController struct {
	base
	// preview is the last one that was started. It is in front while it is open.
	preview *chatview.Preview
}

func (c *explainController) register() {
	selected, scrolls := c.needsSelectedText(), c.needsScrollback()
	addAboutSelection := func(id, label, question string) {
		c.addForPane(id, label, "", selected, func(p *pane.Pane) {
			c.aboutSelection(p, strings.TrimSuffix(label, "…"), question)
		}).Requires(policy.Chat)
	}
	addAboutSelection("summarize", "Summarize the selection", "Summarize this.")
	addAboutSelection("solve", "Solve the selected problem", solveQuestion)
	addAboutSelection("ask_selection", "Ask about the selection…", "")
	c.addForPane("summarize_recent", "Summarize the recent output", "", scrolls, c.summarizeRecent).Requires(policy.Chat)
	c.addForPane("explain_last", "Explain the last command", "ctrl+shift+enter", scrolls, c.explainLast).Requires(policy.Chat)
}

// menuActions is this feature's part of a pane's context menu.
func (c *explainController) menuActions(p *pane.Pane) []string {
	if p.Selection() != "" {
		return []string{"summarize", "solve", "ask_selection"}
	}
	return []string{"explain_last", "summarize_recent"}
}

// start starts a chat about text of a pane, after the preview that the settings ask for.
func (c *explainController) start(p *pane.Pane, preview *chatview.Preview) {
	preview.Env, preview.Chat = c.w.Env(), c.chats.newChat(p)
	if p.Session.Host() == "" {
		preview.Dir = p.Session.Directory()
	}
	preview.Send = func(first chat.Exchange) { c.chats.show(preview.Chat, p).Ask(first) }
	c.preview = preview
	preview.Start()
}

func (c *explainController) aboutSelection(p *pane.Pane, title, question string) {
	text := p.Selection()
	preview := &chatview.Preview{
		Title: title, Question: question, When: c.config().Chat.Preview,
		Text: chat.Attachment{Name: chat.Lines(text, "selected"), Text: text},
	}
	if question == solveQuestion {
		preview.Describe = c.machineDescriber(p)
	}
	if name, ok := chat.FileName(text); ok {
		place, err := placeOfFile(p, name)
		preview.FileName = name
		preview.File = func(ctx context.Context, room int) (chat.Attachment, error) {
			if err != nil {
				return chat.Attachment{}, err
			}
			return c.chats.store().ReadFile(ctx, place.Host, place.Dir, name, room)
		}
	}
	c.start(p, preview)
}

func (c *explainController) summarizeRecent(p *pane.Pane) {
	last, _ := p.Session.LastCommand()
	text := last.Output
	if last.Status < 0 || strings.TrimSpace(text) == "" {
		p.With(func(term *vt.Terminal) { text = term.RecentText(recentLines) })
	}
	text = chat.Recent(text)
	if strings.TrimSpace(text) == "" {
		c.w.UI().Toast("There is nothing to summarize.")
		return
	}
	c.start(p, &chatview.Preview{
		Title: "Summarize the recent output", Question: "Summarize this output.", When: c.config().Chat.Preview,
		Text: chat.Attachment{Name: chat.Lines(text, "recent"), Text: text},
	})
}

// explainLast explains the last command.
// It is meant to take a single key press, so it shows a preview only if the text leaves this computer.
func (c *explainController) explainLast(p *pane.Pane) {
	last, ok := p.Session.LastCommand()
	if !ok {
		c.w.UI().Toast("No command has run here yet.")
		return
	}
	text, question := chat.Recent(last.Output), "Why did the last command fail, and how do I fix that?"
	if last.Status >= 0 {
		text = fmt.Sprintf("$ %s\n%s\n[exit status %d]", last.Line, text, last.Status)
	}
	if last.Status == 0 {
		question = "Explain this command and its output."
	}
	c.start(p, &chatview.Preview{
		Title: "Explain the last command", Question: question, When: strings.Replace(c.config().Chat.Preview, "always", "cloud", 1),
		Text: chat.Attachment{Name: "The last command", Text: text}, Describe: c.machineDescriber(p),
	})
}

// machineDescriber returns a function that describes where a pane's commands run. It leaves out uncertain facts.
func (c *explainController) machineDescriber(p *pane.Pane) func(context.Context) string {
	where, machine, store := p.Session.Location(), p.Session.Machine(), c.w.App.Core.Hosts
	host, ownShell := cmp.Or(where.Name(p.Session.Host()), "this computer"), p.Session.ShellName()
	dir := where.Dir
	if where.Typed == nil && where.Way == nil && !where.Multiplexed {
		dir = p.Session.Directory()
	}
	lost := where.Typed == nil && where.Way == nil && !where.Multiplexed && p.Session.Foreign()
	if lost {
		return nil
	}
	if where.Typed != nil || slices.ContainsFunc(where.Way, route.Hop.ChangesMachine) {
		machine = nil
	}
	return func(ctx context.Context) string {
		if where.Shared && !slices.ContainsFunc(where.Way, route.Hop.ChangesMachine) {
			if conn, err := store.Connect(ctx, *where.Typed); err == nil {
				defer conn.Release()
				machine = conn.Runner()
			}
		}
		var system, shell string
		if machine != nil {
			system, shell = place.System(ctx, machine)
		}
		if where.Way != nil { // the login shell is that of another account
			shell = ""
		} else if where.Typed == nil && !where.Multiplexed {
			shell = cmp.Or(ownShell, shell)
		}
		var lines strings.Builder
		for _, fact := range [][2]string{{"host", host}, {"system", system}, {"shell", shell}, {"folder", dir}} {
			if fact[1] != "" {
				fmt.Fprintf(&lines, "%s: %s\n", fact[0], fact[1])
			}
		}
		return lines.String() + "\n"
	}
}
