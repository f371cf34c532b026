package window

import (
	"context"
	"fmt"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/gui/internal/chatview"
	"hearth/vt"
)

// recentLines are summarised where the shell does not mark the last command's output.
const recentLines = 200

func (p *pane) selection() (text string) {
	p.with(func(term *vt.Terminal) { text = term.SelectedText() })
	return strings.Trim(text, "\n")
}

// chatAbout starts a chat about text of this pane, after the preview that the settings ask for.
func (p *pane) chatAbout(preview *chatview.Preview) {
	w := p.w
	preview.Env, preview.Chat = w.pageEnv(), w.newChat(p)
	if p.session.Host() == "" {
		preview.Dir = p.session.Directory()
	}
	preview.Send = func(first chat.Exchange) {
		screen := chatview.New(w.pageEnv(), preview.Chat)
		w.showChat(screen, p)
		screen.Ask(first)
	}
	w.chats.preview = preview
	preview.Start()
}

func (p *pane) chatAboutSelection(title, question string) {
	text := p.selection()
	preview := &chatview.Preview{Title: title, Question: question, When: p.w.config.Chat.Preview, Text: chat.Attachment{Name: chat.Lines(text, "selected"), Text: text}}
	if name, ok := chat.FileName(text); ok {
		place, err := p.placeOfFile(name)
		preview.FileName, preview.File = name, func(ctx context.Context, room int) (chat.Attachment, error) {
			if err != nil {
				return chat.Attachment{}, err
			}
			return p.w.chatBook().ReadFile(ctx, place.Host, place.Dir, name, room)
		}
	}
	p.chatAbout(preview)
}

func (p *pane) summarizeRecent() {
	last, _ := p.session.LastCommand()
	text := last.Output
	if last.Status < 0 || strings.TrimSpace(text) == "" {
		p.with(func(term *vt.Terminal) { text = term.RecentText(recentLines) })
	}
	if text = chat.Recent(text); strings.TrimSpace(text) == "" {
		p.w.ui.Toast("There is nothing to summarize.")
		return
	}
	p.chatAbout(&chatview.Preview{
		Title: "Summarize the recent output", Question: "Summarize this output.", When: p.w.config.Chat.Preview,
		Text: chat.Attachment{Name: chat.Lines(text, "recent"), Text: text},
	})
}

// explainLast takes one key, so it shows no preview for what stays on this computer.
func (p *pane) explainLast() {
	last, ok := p.session.LastCommand()
	if !ok {
		p.w.ui.Toast("No command has run here yet.")
		return
	}
	text, question := chat.Recent(last.Output), "Why did the last command fail, and how do I mend that?"
	if last.Status >= 0 {
		text = fmt.Sprintf("$ %s\n%s\n[exit status %d]", last.Line, text, last.Status)
	}
	if last.Status == 0 {
		question = "Explain this command and its output."
	}
	p.chatAbout(&chatview.Preview{
		Title: "Explain the last command", Question: question, When: strings.Replace(p.w.config.Chat.Preview, "always", "cloud", 1),
		Text: chat.Attachment{Name: "The last command", Text: text},
	})
}

func (w *Window) explainActions() []action {
	selected := w.needs("Select some text first", func(p *pane) bool { return strings.TrimSpace(p.selection()) != "" })
	scrolls := w.needs("This program has the whole screen", func(p *pane) bool { return !p.onAlternateScreen() })
	about := func(title, question string) func(layout.Context) {
		return plain(func() { w.activePane().chatAboutSelection(title, question) })
	}
	return []action{
		{"summarize", "Summarize the selection", "", selected, about("Summarize the selection", "Summarize this.")},
		{"solve", "Solve the selected problem", "", selected, about("Solve the selected problem", "What is the problem here, and how do I solve it?")},
		{"ask_selection", "Ask about the selection…", "", selected, about("Ask about the selection", "")},
		{"summarize_recent", "Summarize the recent output", "", scrolls, plain(func() { w.activePane().summarizeRecent() })},
		{"explain_last", "Explain the last command", "ctrl+shift+enter", scrolls, plain(func() { w.activePane().explainLast() })},
	}
}

// chatMenu is the chat's part of a pane's context menu.
func (p *pane) chatMenu() []string {
	if p.selection() != "" {
		return []string{"summarize", "solve", "ask_selection"}
	}
	return []string{"explain_last", "summarize_recent"}
}
