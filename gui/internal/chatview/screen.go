// Package chatview shows a chat, as a tab or beside the terminal, and holds the dialogs that lead to one.
//
// A [Screen] shows one [chat.Chat] as a list of turns above the composer, which is the field for the next question.
// It reaches the window through a [Host].
// In Ask mode the answer streams in from a background goroutine, and [Screen.Update] appends it to the last turn.
// In Agent mode the turn embeds an [agentpanel.Work], which shows the run and its approval cards.
//
// A [Preview] shows terminal text as it would be sent, before a chat about it starts. [Browse] lists the saved chats and swarms.
//
// Everything here belongs to the goroutine that draws, unless its comment says otherwise.
package chatview

import (
	"cmp"
	"image"
	"slices"
	"sort"
	"strings"

	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/unit"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/knowledge/gather"
	"hearth/store/policy"
)

// maxWidth keeps lines readable in a wide window.
const maxWidth unit.Dp = 760

// Host is the window, as one chat sees it.
type Host interface {
	// CodeButtons returns Insert, Run and Write for a block, as far as they apply.
	CodeButtons(chat.Code) []markdown.CodeButton
	// Terminal returns the pane that the chat works with at this moment.
	Terminal() Terminal
	OpenLink(target string)
	OpenSource(gather.Source)
	// Menu returns the items of the chat's menu.
	Menu() []widget.MenuItem
	// Choose lets the user pick one of the items.
	Choose([]widget.MenuItem)
	Hint(action string) string
}

// Terminal refers to one fixed pane, or to none. It never changes to another pane.
type Terminal interface {
	Name() string
	// Folder returns the pane's machine and folder, or an error if its files cannot be reached.
	Folder() (Folder, error)
	// Work starts a run there, or says why it cannot.
	Work(*agent.Session, agent.Task) (*agentpanel.Work, error)
}

// Screen is one chat.
type Screen struct {
	env  *page.Env
	host Host
	chat *chat.Chat

	turns []*turn
	// starts holds the first row of each turn, and then the number of rows.
	starts []int
	style  markdown.Style
	scroll widget.Scroll

	job *job // nil unless the last turn is being answered
	// session and jobs belong to the agent's latest run, which has taken over the jobs of the earlier runs.
	session   *agent.Session
	jobs      *agentpanel.Work
	fileWrite fileWrite
	composer  composer
	attacher  attacher
	mentions  mentions
	editing   editing
	deleting  bool
	finder    finder

	save, export, more widget.Button
	hasKeyboard        bool
}

// New returns the screen of a chat. It is safe from any goroutine, and is slow for a long chat.
func New(env *page.Env, c *chat.Chat) *Screen {
	s := &Screen{env: env, chat: c, scroll: widget.Scroll{Follow: true}}
	s.attacher.screen, s.mentions.screen, s.finder.screen = s, s, s
	for _, e := range c.Exchanges() {
		s.turns = append(s.turns, s.newTurn(e))
	}
	s.composer.field.Multiline = true
	s.composer.field.SetText(c.Info().Draft)
	s.composer.savedDraft = c.Info().Draft
	s.composer.agent = len(s.turns) > 0 && s.last().Agent && c.Info().Run == "" && policy.InForce().Allows(policy.Agent)
	return s
}

// Attach puts the screen in a window.
func (s *Screen) Attach(host Host) {
	s.host = host
	s.style.Scroll = &s.scroll
	s.style.CodeButtons = func(code markdown.Code) []markdown.CodeButton { return host.CodeButtons(chat.Code(code)) }
	s.Reload()
}

// Chat is the conversation.
func (s *Screen) Chat() *chat.Chat { return s.chat }

// Title returns the chat's title for a tab.
func (s *Screen) Title() string {
	if title := s.chat.Info().Title; title != "" {
		return "Chat: " + title
	}
	return "Chat"
}

// Tag returns the control to focus when the chat is shown.
func (s *Screen) Tag() event.Tag { return s.composer.field.Tag() }

// HasKeyboard reports whether any part of the chat had the focus when that was last drawn.
func (s *Screen) HasKeyboard() bool { return s.hasKeyboard }

// Empty reports whether nothing has been asked yet.
func (s *Screen) Empty() bool { return len(s.turns) == 0 }

// Scroll turns pages. Negative is up.
func (s *Screen) Scroll(pages int) { s.scroll.Turn(pages) }

func (s *Screen) last() *turn { return s.turns[len(s.turns)-1] }

func (s *Screen) wake() { s.env.Post(func(layout.Context) {}) }

// Layout draws the chat to fill the constraints.
func (s *Screen) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	size := gtx.Constraints.Max
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Background)
	s.style.Size = unit.Sp(s.env.Config().Chat.FontSize)
	defer s.attacher.takeDrops(gtx).Pop()
	s.updateComposer(gtx)
	owner := ui.Keyboard()
	defer func() { s.hasKeyboard = ui.Keyboard() != owner }()
	margin := max(3*theme.Step, (gtx.Metric.PxToDp(size.X)-maxWidth)/2)
	centred := func(top, bottom unit.Dp, w layout.Widget) layout.FlexChild {
		return layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			return layout.Inset{Left: margin, Right: margin, Top: top, Bottom: bottom}.Layout(gtx, w)
		})
	}
	layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		centred(3*theme.Step, theme.Step, s.layoutHeader),
		centred(0, 0, s.finder.layout),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			s.layoutTurns(gtx, margin)
			return layout.Dimensions{Size: gtx.Constraints.Max}
		}),
		centred(0, 0, func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = size.Y / 2
			return s.layoutFileWrite(gtx)
		}),
		centred(0, 0, func(gtx layout.Context) layout.Dimensions {
			if s.jobs == nil {
				return layout.Dimensions{}
			}
			gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, size.Y/3)
			return s.jobs.LayoutJobs(gtx, s.env.UI)
		}),
		centred(2*theme.Step, 3*theme.Step, s.layoutComposer),
	)
	return layout.Dimensions{Size: size}
}

func (s *Screen) layoutTurns(gtx layout.Context, margin unit.Dp) {
	if s.Empty() {
		ui := s.env.UI
		widget.Pad(margin, 8*theme.Step).Layout(gtx, widget.Column(2*theme.Step,
			ui.Label("Ask anything.").Sized(theme.TextHeading).Bold().Layout,
			ui.Label("In Ask mode the model only answers. In Agent mode it looks around in the terminal's folder, "+
				"and asks before it changes anything. "+
				"To ask about text on the screen, select it and right-click.").In(ui.Dim).Layout))
		return
	}
	s.starts = append(s.starts[:0], 0)
	for i, t := range s.turns {
		s.starts = append(s.starts, s.starts[i]+t.len())
	}
	s.scroll.Layout(gtx, s.env.UI, s.starts[len(s.turns)], func(gtx layout.Context, row int) layout.Dimensions {
		i := sort.SearchInts(s.starts, row+1) - 1
		return widget.Pad(margin, 0).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			return s.turns[i].layout(gtx, row-s.starts[i])
		})
	})
}

func (s *Screen) layoutHeader(gtx layout.Context) layout.Dimensions {
	ui := s.env.UI
	s.save.Label = "Save"
	s.export.Label = "Export"
	s.export.Disabled = ""
	if !s.chat.Temporary() {
		s.save.Label = "Rename"
	}
	if s.Empty() {
		s.export.Disabled = "Ask something first"
	}
	s.more.Label = "More"
	s.more.Kind = widget.IconOnly
	s.more.Icon = theme.IconMore
	s.save.Disabled = s.export.Disabled
	if s.chat.ReadOnly() {
		s.save.Disabled = s.CannotAsk()
	}
	if s.save.Clicked(gtx) {
		s.Save()
	}
	if s.export.Clicked(gtx) {
		s.Export()
	}
	return widget.Row(2*theme.Step,
		layout.Flexed(1, ui.Label(s.about()).In(ui.Dim).Lines(1).Layout),
		layout.Rigid(s.layoutContext), layout.Rigid(s.save.Widget(ui)), layout.Rigid(s.export.Widget(ui)),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			if side := gtx.Dp(theme.ControlHeight); s.more.Clicked(gtx) {
				ui.OpenMenu(gtx, image.Rect(0, 0, side, side), s.host.Menu()...)
			}
			return s.more.Layout(gtx, ui)
		}),
	)(gtx)
}

// layoutContext shows how much of the model's context the latest answer took.
func (s *Screen) layoutContext(gtx layout.Context) layout.Dimensions {
	ui := s.env.UI
	for _, t := range slices.Backward(s.turns) {
		used, fg := t.Answer.Usage, ui.Dim
		if used.ContextSize > 0 && used.Tokens > used.ContextSize*4/5 {
			fg = ui.NeedsYou
		}
		if used.Tokens > 0 {
			return ui.Label(used.Context()).Sized(theme.TextSmall).In(fg).Lines(1).Layout(gtx)
		}
	}
	return layout.Dimensions{}
}

// about is the header's line, such as "From web-1 · 42 selected lines · 1 secret masked".
func (s *Screen) about() string {
	parts := []string{cmp.Or(s.chat.Info().Origin, "New chat")}
	if s.chat.Temporary() && !s.chat.ReadOnly() {
		parts = append([]string{"Temporary"}, parts...)
	}
	if s.Empty() {
		return strings.Join(parts, " · ")
	}
	for _, a := range s.turns[0].Attachments {
		parts = append(parts, a.Name)
	}
	if masked := s.last().Answer.Masked; masked > 0 {
		parts = append(parts, english.Plural(masked, "secret", "")+" masked")
	}
	return strings.Join(parts, " · ")
}
