package chatview

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gioui.org/layout"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/chat"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/mask"
)

// maxEditable keeps a huge selection out of the editor, which lays out all of its text.
const maxEditable = 64 << 10

// Preview shows text from a terminal as it would be sent to the model, and then starts a chat about it.
type Preview struct {
	Env  *page.Env
	Chat *chat.Chat
	// Title is the dialog's title. If Question is empty, the dialog asks for one.
	Title, Question string
	Text            chat.Attachment
	// File, if set, reads the file that Text names, on another goroutine.
	File     func(ctx context.Context, room int) (chat.Attachment, error)
	FileName string
	// Describe, if set, returns lines that describe the machine that Text came from. They are put before Text.
	// It runs on another goroutine.
	Describe func(context.Context) string
	// Dir is the folder that Text is from, if that is on this computer.
	Dir string
	// When is the setting chat.preview.
	When string
	// Send gets the first exchange.
	Send func(chat.Exchange)

	choices
	shown       chat.Preview // the first attachment is Text, and the second the file
	file        *chat.Attachment
	fileProblem string
	generation  int  // incremented each time that a profile is chosen
	ready       bool // shown was computed for the current profile
	maskedCount int  // how many secrets the field shows as ***
	tooLong     bool // the field holds only the start of the text
	asked       bool // the dialog was opened
	// stale says that the preview is being computed, and stale that its input has changed since.
	computing, stale bool
	// accepted says that the user chose Send while the preview was being computed.
	accepted bool

	dialog         widget.Dialog
	text, question widget.Field
	profile        widget.Select
	attach         widget.Switch
	others         widget.TextBox
}

// Start sends at once, or shows the dialog.
func (p *Preview) Start() {
	p.text, p.question = widget.Field{Label: "The text to send", Mono: true, Multiline: true}, widget.Field{Placeholder: "Your question"}
	p.attach = widget.Switch{Label: "Attach " + p.FileName, On: p.File != nil}
	if p.When == "always" || p.Question == "" {
		p.open() // open at once, so that no key goes to the terminal
	}
	page.Go(p.Env, func(context.Context) (choices, error) { return loadChoices(p.Env, p.Chat) }, func(found choices, err error) {
		p.Env.Report(err)
		p.choices = found
		p.offer(&p.profile, p.Chat.Info().Profile)
	})
	if p.Describe == nil {
		p.remask()
		return
	}
	p.computing = true // hold the preview back until the description has arrived
	page.Go(p.Env, func(ctx context.Context) (string, error) { return p.Describe(ctx), nil }, func(lines string, _ error) {
		p.Text.Text, p.computing = lines+p.Text.Text, false
		p.remask()
	})
}

// IsOpen reports whether the dialog is shown.
func (p *Preview) IsOpen() bool { return p.dialog.IsOpen() }

// remask computes the preview for another profile, which may mask differently and have another size limit for the file.
func (p *Preview) remask() {
	p.accepted = false
	p.ready = false
	p.file = nil
	p.attach.On = p.attach.On || p.fileProblem != ""
	p.fileProblem, p.generation = "", p.generation+1
	p.compute()
}

// compute computes the preview again. Only one computation runs at a time, so that results cannot arrive out of order.
func (p *Preview) compute() {
	p.stale = p.computing
	if p.computing {
		return
	}
	p.computing = true
	question, all := p.Question+p.question.Text(), []chat.Attachment{p.Text}
	if p.file != nil && p.attach.On {
		all = append(all, *p.file)
	}
	page.Go(p.Env, func(ctx context.Context) (chat.Preview, error) { return p.Chat.Preview(ctx, p.Dir, question, all...) }, p.computed)
}

func (p *Preview) computed(shown chat.Preview, err error) {
	p.computing = false
	switch {
	case p.stale:
		p.compute()
	case err != nil:
		p.dialog.Close()
		p.Env.Report(err)
		if errors.Is(err, inference.ErrNoProfile) {
			p.Env.Perform("model_setup")
		}
	case p.ready:
		seen := slices.Equal(shown.Sources, p.shown.Sources)
		accepted := p.accepted && p.dialog.IsOpen()
		p.shown, p.accepted = shown, false
		p.listOthers()
		if accepted && seen {
			p.accept()
		} else if accepted {
			p.Env.UI.Toast("Your question changed what is sent along. Check that, and send again.")
		}
	default:
		text := shown.Attachments[0].Text
		p.shown, p.ready, p.maskedCount, p.tooLong = shown, true, shown.Attachments[0].Masked, len(text) > maxEditable
		p.text.SetText(strings.ToValidUTF8(text[:min(len(text), maxEditable)], ""))
		p.listOthers()
		if !p.asked && p.When == "cloud" && (shown.Profile.Masked() || shown.Fallback != "") {
			p.open()
		}
		p.readFile()
	}
}

// listOthers shows everything that is sent besides the text.
func (p *Preview) listOthers() {
	var blocks []string
	for _, file := range p.shown.Attachments[1:] {
		blocks = append(blocks, "The file "+file.Name+"\n  "+strings.ReplaceAll(strings.TrimSpace(file.Text), "\n", "\n  "))
	}
	if len(p.shown.Sources) > 0 {
		blocks = slices.Insert(blocks, 0, p.shown.Sources.Listing())
	}
	p.others.Height = 170
	p.others.SetText(strings.Join(blocks, "\n"))
}

func (p *Preview) readFile() {
	if p.File == nil {
		if !p.asked {
			p.send()
		}
		return
	}
	generation, room := p.generation, max(0, p.shown.InputLimit-utf8.RuneCountInString(p.Text.Text))
	page.Go(p.Env, func(ctx context.Context) (chat.Attachment, error) { return p.File(ctx, room) }, func(file chat.Attachment, err error) {
		if generation != p.generation {
			return
		}
		if err != nil {
			p.fileProblem, p.attach.On = fmt.Sprintf("%s is not attached: %v.", p.FileName, err), false
		} else {
			p.file = &file
		}
		if p.asked {
			p.compute()
			return
		}
		p.send()
		if err != nil {
			p.Env.UI.Toast(p.fileProblem)
		}
	})
}

func (p *Preview) send() {
	// Send exactly what the user saw. A profile that is chosen later gets no more than that.
	e := chat.Exchange{Question: strings.TrimSpace(p.Question + p.question.Text()), Attachments: []chat.Attachment{p.shown.Attachments[0]}}
	if !p.tooLong {
		e.Attachments[0].Text, e.Attachments[0].Masked = p.text.Text(), p.maskedCount
	}
	if p.file != nil && p.attach.On {
		e.Attachments = append(e.Attachments, *p.file)
	}
	e.Attachments = slices.DeleteFunc(e.Attachments, func(a chat.Attachment) bool { return !a.File && strings.TrimSpace(a.Text) == "" })
	p.Send(e)
}

func (p *Preview) open() {
	p.asked = true
	p.dialog = widget.Dialog{
		Title: p.Title, Width: 720, Default: "Send", Body: p.layout,
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Send", KeepOpen: true, Do: func(layout.Context) { p.accept() }}},
	}
	if p.Question == "" {
		p.dialog.Focus = p.question.Tag()
	}
	p.dialog.Open(p.Env.UI)
}

// accept sends, unless the dialog does not yet show what would be sent.
func (p *Preview) accept() {
	switch {
	case !p.ready:
	case p.Question == "" && strings.TrimSpace(p.question.Text()) == "":
		p.question.Error = "Type a question first."
	case p.attach.On && p.file == nil:
		p.Env.UI.Toast("The file is still being checked. Turn it off to send without it.")
	case p.computing:
		p.accepted = true
	default:
		p.dialog.Close()
		p.Chat.Agree(p.shown)
		p.send()
	}
}

func (p *Preview) update(gtx layout.Context) {
	if p.text.Changed(gtx) && p.ready && !p.tooLong {
		p.maskedCount = min(p.maskedCount, strings.Count(p.text.Text(), mask.Placeholder))
		p.Text.Text, p.Text.Masked = p.text.Text(), p.maskedCount
		p.compute()
	}
	if p.question.Changed(gtx) || p.attach.Changed(gtx) {
		p.question.Error = ""
		p.compute()
	}
	if p.profile.Changed(gtx) {
		p.Chat.Choose(p.picked(&p.profile), "")
		p.remask()
	}
	if p.question.Submitted(gtx) || p.text.Submitted(gtx) {
		p.accept()
	}
}

func (p *Preview) layout(gtx layout.Context) layout.Dimensions {
	p.update(gtx)
	ui := p.Env.UI
	p.text.Disabled = ""
	if p.ready && p.tooLong {
		p.text.Disabled = "This is only the start: the text is too long to edit here"
	}
	var parts []layout.Widget
	if p.Question == "" {
		parts = append(parts, p.question.Widget(ui))
	}
	parts = append(parts, ui.Label(p.masking()).In(ui.Dim).Layout, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = gtx.Dp(260)
		if p.othersHeading() != "" {
			gtx.Constraints.Max.Y = gtx.Dp(150)
		}
		return p.text.Layout(gtx, ui)
	})
	if heading := p.othersHeading(); heading != "" {
		parts = append(parts, ui.Label(heading).In(ui.Dim).Layout, p.others.Widget(ui))
	}
	if p.File != nil {
		label := p.attach.Label
		p.attach.Disabled = p.fileProblem
		switch {
		case p.fileProblem != "":
			label = p.fileProblem
		case p.file == nil, p.attach.On && len(p.shown.Attachments) < 2: // until the file is listed, which moves the controls
			label += " (checking…)"
		default:
			label += " (" + humanize.Bytes(uint64(len(p.file.Text))) + ")"
		}
		parts = append(parts, widget.Row(2*theme.Step, layout.Rigid(p.attach.Widget(ui)), layout.Flexed(1, ui.Label(label).Layout)))
	}
	cost := ui.Label(p.cost()).In(ui.Dim)
	parts = append(parts, widget.Row(3*theme.Step, layout.Rigid(p.profile.Widget(ui)), layout.Flexed(1, cost.Layout)))
	return widget.Column(3*theme.Step, parts...)(gtx)
}

func (p *Preview) othersHeading() string {
	switch {
	case len(p.shown.Sources) > 0:
		return "Also sent: " + p.shown.Sources.Summary()
	case len(p.shown.Attachments) > 1:
		return "Also sent:"
	}
	return ""
}

func (p *Preview) masking() string {
	masked := 0
	for _, a := range p.shown.Attachments {
		masked += a.Masked
	}
	for _, s := range p.shown.Sources {
		masked += s.Masked
	}
	switch {
	case !p.ready:
		return "Preparing…"
	case p.shown.Fallback != "":
		return "If the model on this computer fails, this goes to the cloud profile " + p.shown.Fallback + ", with secrets masked."
	case !p.shown.Profile.Masked() && p.shown.Profile.Via != "":
		return "This goes to your trusted host " + p.shown.Profile.Via + ". You can edit it; Shift+Enter starts a line."
	case !p.shown.Profile.Masked():
		return "This stays on this computer. You can edit it; Shift+Enter starts a line."
	case masked == 0:
		return "This goes to a cloud. No secret was recognised; edit out what must not leave."
	}
	secrets := english.Plural(masked, "secret", "")
	return fmt.Sprintf("This goes to a cloud, with %s masked as ***. Edit out what else must not leave.", secrets)
}

func (p *Preview) cost() string {
	if !p.ready {
		return ""
	}
	text, spent := "About "+humanize.Comma(int64(p.shown.Tokens))+" tokens", p.shown.Spent
	if p.shown.Tokens > p.shown.ContextSize*3/4 {
		text += ", which may be cut to fit"
	}
	if spent.Limit > 0 {
		left := max(0, spent.Limit-spent.Input-spent.Output-int64(p.shown.Tokens))
		text += fmt.Sprintf(" · %s of the quota's %s would be left", humanize.Comma(left), humanize.Comma(spent.Limit))
	}
	return text
}
