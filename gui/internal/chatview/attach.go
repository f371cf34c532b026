package chatview

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"hearth/agentcore/chat"
	"hearth/gui/internal/drop"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
	"hearth/sessions/hosts"
)

// maxAttachments is how many files go with one question.
const maxAttachments = 20

// Folder is the machine and folder in which the paths of attachments start.
type Folder struct {
	// Host is nil for this computer.
	Host *hosts.Target
	Dir  string
}

// attacher holds the files for the next question. Each is read as it is added, and shown until it is sent.
type attacher struct {
	screen *Screen
	files  []chat.Attachment
	// waiting holds files that are not read yet. They are read one at a time, so that each read knows how much room is left.
	waiting []wantedFile

	button widget.Button
	chips  [maxAttachments]widget.Button
}

type wantedFile struct {
	Folder
	name string
}

func (w wantedFile) label() string {
	if w.Host == nil {
		return w.name
	}
	return hosts.Label(w.Host.Name) + ":" + w.name
}

func (a *attacher) add(in Folder, name string) {
	if len(a.files)+len(a.waiting) >= maxAttachments {
		a.screen.env.UI.Toast(fmt.Sprintf("A question takes up to %d files.", maxAttachments))
		return
	}
	a.waiting = append(a.waiting, wantedFile{in, name})
	if len(a.waiting) == 1 {
		a.readNext()
	}
}

func (a *attacher) readNext() {
	s, wanted, others := a.screen, a.waiting[0], slices.Clone(a.files)
	read := func(ctx context.Context) (chat.Attachment, error) {
		room, err := s.chat.Room(others)
		if err != nil {
			return chat.Attachment{}, err
		}
		return chat.Store{Core: s.env.Core}.ReadFile(ctx, wanted.Host, wanted.Dir, wanted.name, room)
	}
	page.Go(s.env, read, func(file chat.Attachment, err error) {
		file.Name = wanted.label()
		if err != nil {
			s.env.Report(fmt.Errorf("%s is not attached: %w", files.Shown(file.Name), err))
		} else {
			a.files = slices.DeleteFunc(a.files, func(other chat.Attachment) bool { return other.Name == file.Name })
			a.files = append(a.files, file)
		}
		a.waiting = a.waiting[1:]
		if len(a.waiting) > 0 {
			a.readNext()
		}
	})
}

// AttachChoices lists the machines that a file can come from: the terminal's, and this computer.
func (s *Screen) AttachChoices() []widget.MenuItem {
	choice := func(where string, in Folder) widget.MenuItem {
		return widget.MenuItem{Label: "Attach a file of " + where + "…", Do: func(layout.Context) {
			path := s.env.PathOn(widget.FilePath, in.Host, in.Dir)
			s.env.UI.AskPath(path, "Attach a file of "+where, "Its path", "", "Attach", func(name string) {
				name = strings.TrimSpace(name)
				if name != "" {
					s.attacher.add(in, name)
				}
			})
		}}
	}
	const here = "this computer"
	switch in, err := s.host.Terminal().Folder(); {
	case err != nil:
		return []widget.MenuItem{choice(here, homeFolder)}
	case in.Host == nil:
		return []widget.MenuItem{choice(here, in)}
	default:
		return []widget.MenuItem{choice(hosts.Label(in.Host.Name), in), choice(here, homeFolder)}
	}
}

var homeFolder = Folder{Dir: "~"}

func (a *attacher) layoutButton(gtx layout.Context) layout.Dimensions {
	ui := a.screen.env.UI
	a.button.Label = "Attach a file"
	a.button.Hint = "@"
	a.button.Icon = theme.IconPlus
	a.button.Kind = widget.IconOnly
	a.button.NoFocus = true
	if a.button.Clicked(gtx) {
		side := gtx.Dp(theme.ControlHeight)
		if choices := a.screen.AttachChoices(); len(choices) == 1 {
			choices[0].Do(gtx)
		} else {
			ui.OpenMenu(gtx, image.Rect(0, 0, side, side), choices...)
		}
	}
	return a.button.Layout(gtx, ui)
}

// takeDrops makes the whole area of the constraints accept dropped files.
func (a *attacher) takeDrops(gtx layout.Context) (area clip.Stack) {
	for e, ok := gtx.Event(drop.Filter(a)); ok; e, ok = gtx.Event(drop.Filter(a)) {
		items, _ := drop.Items(e)
		for _, item := range items {
			if item.Path == "" {
				a.screen.env.UI.Toast("Only files of this computer can be dropped here.")
			} else if !a.screen.chat.ReadOnly() {
				a.add(homeFolder, item.Path)
			}
		}
	}
	area = clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops)
	event.Op(gtx.Ops, a)
	return area
}

func (a *attacher) layoutChips(gtx layout.Context) layout.Dimensions {
	ui := a.screen.env.UI
	var chips []layout.Widget
	for i, file := range a.files[:min(len(a.files), maxAttachments)] {
		chip := &a.chips[i]
		chip.Label = files.Shown(file.Name)
		chip.Icon = theme.IconClose
		chip.Small = true
		chip.NoFocus = true
		chip.Tooltip = "Take out these " + chat.Lines(file.Text, "attached")
		if chip.Clicked(gtx) {
			a.screen.env.Post(func(layout.Context) {
				a.files = slices.DeleteFunc(a.files, func(other chat.Attachment) bool { return other == file })
			})
		}
		chips = append(chips, chip.Widget(ui))
	}
	if len(a.waiting) > 0 {
		chips = append(chips, ui.Label("Reading "+files.Shown(a.waiting[0].label())+"…").Sized(theme.TextSmall).In(ui.Dim).Layout)
	}
	return widget.Flow(theme.Step, theme.Step, chips...)(gtx)
}
