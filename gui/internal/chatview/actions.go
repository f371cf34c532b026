package chatview

import (
	"context"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/agentcore/export"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/exporting"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// Save asks for a title, and keeps the chat under it from now on.
func (s *Screen) Save() {
	title, button := "Save this chat", "Save"
	if !s.chat.Temporary() {
		title, button = "Rename this chat", "Rename"
	}
	s.env.UI.AskText(title, "Title", s.chat.Info().Title, button, func(title string) {
		save := func(context.Context) (struct{}, error) { return struct{}{}, s.chat.Save(title) }
		page.Go(s.env, save, func(_ struct{}, err error) { s.env.Report(err) })
	})
}

// MakeTemporary stops storing the chat, and deletes what is stored of it.
func (s *Screen) MakeTemporary() {
	page.Go(s.env, func(context.Context) (struct{}, error) { return struct{}{}, s.chat.MakeTemporary() }, func(_ struct{}, err error) {
		if err != nil {
			s.env.Report(err)
			return
		}
		s.env.UI.Toast("This chat is now gone when you close it. Save keeps it.")
	})
}

// Export asks for a file to write the chat to.
func (s *Screen) Export() {
	dialog := &exporting.Dialog{
		Title: "Export this chat", Text: "With its attachments and the agent's steps. Recognised secrets are masked.",
		Name: "hearth-chat-" + s.chat.Info().ID, Formats: chat.Formats(), Write: s.chat.Export, Queue: s.env.Queue,
	}
	dialog.Open(s.env.UI)
}

// Copy puts the whole conversation on the clipboard, as Markdown.
func (s *Screen) Copy() {
	page.Go(s.env, func(context.Context) (string, error) {
		var text strings.Builder
		err := s.chat.Export(&text, export.Markdown)
		return text.String(), err
	}, func(text string, err error) {
		s.env.Report(err)
		if err == nil {
			s.env.Post(func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, text) })
			s.env.UI.Toast("Copied the chat.")
		}
	})
}

// ChooseLanguage asks in which language the model is to answer.
func (s *Screen) ChooseLanguage() {
	s.env.UI.AskText("Answer in which language?", "Empty follows the question", s.chat.Info().Language, "Use it", func(language string) {
		s.chat.SetLanguage(language)
	})
}

// CodeActions lists the buttons of the last answer's code blocks, for the keyboard.
func (s *Screen) CodeActions() (items []widget.MenuItem) {
	if s.Empty() {
		return nil
	}
	for _, code := range chat.CodeIn(s.last().Answer.Text) {
		first, _, _ := strings.Cut(code.Typed(), "\n")
		copyCode := func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, code.Text) }
		items = append(items, widget.MenuItem{Label: "Copy: " + first, Do: copyCode})
		for _, b := range s.host.CodeButtons(code) {
			items = append(items, widget.MenuItem{Label: strings.TrimSuffix(b.Label, "…") + ": " + first, Disabled: b.Disabled, Do: b.Do})
		}
	}
	return items
}

// fileWrite is the run that writes a code block to a file.
type fileWrite struct {
	work        *agentpanel.Work
	undo, close widget.Button
}

// Write asks for a file, and shows the change to it for approval.
func (s *Screen) Write(code chat.Code, where Terminal) {
	title := "Write this block to a file on " + where.Name()
	var paths widget.Path
	if in, err := where.Folder(); err == nil { // without the folder, completion would offer files from the wrong place
		paths = s.env.PathOn(widget.NewFilePath, in.Host, in.Dir)
	}
	s.env.UI.AskPath(paths, title, "A path, from the terminal's folder", "", "Show the change", func(path string) {
		path = strings.TrimSpace(path)
		if path == "" {
			return
		}
		task := agent.NewTask(s.env.Config().Agent)
		task.Kind = event.Writing
		task.Goal = "Write " + path + " from a chat"
		task.File = agent.File{Path: path, Content: code.Text + "\n"}
		s.dismissFileWrite()
		work, err := where.Work(nil, task)
		s.fileWrite.work = work
		s.env.Report(err)
	})
}

func (s *Screen) dismissFileWrite() {
	if s.fileWrite.work != nil {
		s.fileWrite.work.Stop()
		s.fileWrite.work = nil
	}
}

func (s *Screen) layoutFileWrite(gtx layout.Context) layout.Dimensions {
	w, ui := &s.fileWrite, s.env.UI
	if w.close.Clicked(gtx) {
		s.dismissFileWrite()
	}
	if w.work == nil {
		return layout.Dimensions{}
	}
	if w.undo.Clicked(gtx) {
		w.work.Undo()
	}
	end, ended := w.work.Result()
	if !ended || w.work.Panel().Asking() {
		return w.work.Layout(gtx, ui)
	}
	text := widget.Sentence(end.Answer + end.Reason)
	w.undo.Label, w.undo.Disabled, w.close.Label = "Undo", "", "Dismiss"
	if !w.work.Panel().CanUndo() {
		w.undo.Disabled = "There is nothing to undo"
		if end.Outcome == event.Done {
			text = "The file is as it was."
		}
	}
	return widget.Card{}.Layout(gtx, ui, widget.Row(2*theme.Step,
		layout.Flexed(1, ui.Label(text).Lines(3).Layout), layout.Rigid(w.undo.Widget(ui)), layout.Rigid(w.close.Widget(ui))))
}
