// Package window is Hearth's window: its tabs, panes and actions. Everything
// here belongs to the goroutine that draws it, unless its comment says otherwise.
package window

import (
	"context"
	"image"
	"slices"
	"sync"

	"gioui.org/app"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"

	"hearth/agentcore"
	"hearth/gui/internal/keymap"
	"hearth/gui/internal/palette"
	"hearth/gui/internal/scheme"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/config"
)

// Options says how the window starts.
type Options struct {
	Dirs     config.Dirs
	Source   config.Source
	Settings config.Loaded
	// Size is the first pane's grid; zero for the usual or the restored one.
	Size image.Point
	// Program replaces the shell in the first pane, and makes the window bare:
	// no bars, no restored layout.
	Program []string
	// Host replaces the shell in the first pane, and no layout is restored.
	Host string
	// SSHConfig replaces the usual ssh config.
	SSHConfig string
}

// Window is one window and all that runs in it.
type Window struct {
	options Options
	native  *app.Window
	ui      *widget.UI
	pacer   pacer
	core    *agentcore.Core
	life    context.Context // ends with the window

	config       config.Config
	broken       error // why config.toml is not in force
	warnings     []string
	saving       chan struct{} // closed once the last change is in the file
	editSettings widget.Button
	colors       scheme.Colors
	look         termview.Look
	fonts        fontState
	actions      []action
	keys         keymap.Map

	tabs       []*tab
	current    *tab
	sides      sides
	chats      chats
	fleet      fleet
	tabBar     tabBar
	status     statusBar
	ai         *ai
	palette    palette.Palette
	confirming *widget.Dialog
	layouts    *layoutKeeper // nil unless this window keeps the layout

	size       image.Point // in dp
	wantedGrid image.Point // until the window has been fitted to it
	title      string
	focused    bool
	fullscreen bool
	refocus    bool // the current pane is to get the keyboard
	closing    bool
	notices    noticeLimit
	result     Result
	ending     sync.WaitGroup // agent commands that are being killed

	mu     sync.Mutex
	posted []func(layout.Context)
}

// Result is how the program of Options.Program ended.
type Result struct {
	Status int
	Err    error
}

// Run shows the window until it is closed or ctx ends.
func Run(ctx context.Context, options Options) Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	app.ID = "hearth" // the desktop entry finds its windows by this, whatever the binary is called
	w := &Window{life: ctx, options: options, native: new(app.Window), config: firstConfig(options.Settings), focused: true}
	w.pacer.invalidate = w.native.Invalidate
	w.core = agentcore.OpenWith(options.Dirs, w.config)
	w.core.Hosts.ConfigFile = options.SSHConfig
	w.core.Profiles.Records().OnUnreadable(w.reportUnreadable)
	w.ui = widget.NewUI(theme.New(theme.Dark()))
	w.look.Notch = 100
	w.actions = w.allActions()
	w.applyColors()
	w.openSides()
	w.openFirstTabs() // the shells start while the fonts load
	w.startFonts()
	w.applySettings(options.Settings)

	stop := context.AfterFunc(ctx, func() { w.post(func(layout.Context) { w.close() }) })
	defer stop()
	go w.watchSettings(ctx)
	w.serveJobs(ctx)
	if !w.bare() {
		go w.keepLedger(ctx)
		go w.watchKnowledge(ctx)
	}
	w.native.Option(app.Title("Hearth"), w.firstSize(), app.MinSize(120, 40))
	w.loop(ctx)
	w.shutDown()
	return w.result
}

func (w *Window) loop(ctx context.Context) {
	var ops op.Ops
	for {
		switch e := w.native.Event().(type) {
		case app.DestroyEvent:
			if e.Err != nil {
				w.result.Err = DisplayError{e.Err}
			}
			return
		case *app.ClosingEvent:
			if !w.closing && w.confirmClosing("window", w.panes(), w.close) {
				e.Abort()
				w.native.Invalidate()
			} else {
				w.closing = true
			}
		case app.ConfigEvent:
			if e.Config.Focused && !w.focused {
				w.reloadRecords()
			}
			w.focused, w.fullscreen = e.Config.Focused, e.Config.Mode == app.Fullscreen
		case app.ViewEvent:
			// The window is gone. Asked for one more event, unpatched Gio would open another, and may hang in that.
			if w.closing && !e.Valid() {
				return
			}
			w.look.Notch, w.ui.Notch = wheelNotch(e), wheelNotch(e)
		case app.FrameEvent:
			w.pacer.begin()
			gtx := app.NewContext(&ops, e)
			w.frame(gtx)
			e.Frame(gtx.Ops)
			w.pacer.end(w.received())
		default:
			w.pollPanes() // a hidden window gets no frames on Wayland
			if ctx.Err() != nil {
				w.close()
			}
		}
	}
}

// DisplayError says that the window could not be shown.
type DisplayError struct{ error }

// post runs do in the next frame. It is safe from any goroutine.
func (w *Window) post(do func(layout.Context)) {
	w.mu.Lock()
	w.posted = append(w.posted, do)
	w.mu.Unlock()
	w.native.Invalidate()
}

// background runs work off the frame loop, and shows its error, if any.
func (w *Window) background(work func() error) {
	go func() {
		if err := work(); err != nil {
			w.post(func(layout.Context) { w.showError(err) })
		}
	}()
}

func (w *Window) frame(gtx layout.Context) {
	w.pollPanes()
	w.mu.Lock()
	posted := w.posted
	w.posted = nil
	w.mu.Unlock()
	for _, do := range posted {
		do(gtx)
	}
	for _, p := range w.panes() {
		p.updateAgent(gtx)
		p.updateQuestion(gtx)
	}
	w.updateChats(gtx)
	if w.ai != nil {
		w.ai.questions.Update(w.ui)
	}
	w.fitFonts(gtx)
	paint.Fill(gtx.Ops, termview.Color(w.colors.Terminal.Background))
	if w.current == nil || !w.fitWindow(gtx) {
		return
	}
	w.ui.Layout(gtx, w.content)
	if w.refocus && !w.ui.HasPopup() {
		gtx.Execute(op.InvalidateCmd{})
	}
	w.setTitle()
	w.saveLayout(gtx)
}

func (w *Window) content(gtx layout.Context) layout.Dimensions {
	w.update(gtx)
	if w.current == nil {
		return layout.Dimensions{}
	}
	dims := layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Rigid(w.layoutTabBar),
		layout.Rigid(w.layoutProblem),
		layout.Flexed(1, w.layoutWorkArea),
		layout.Rigid(w.layoutStatusBar),
	)
	w.readShortcuts(gtx)
	return dims
}

// update takes input before anything is laid out, since a key can open and
// close tabs, and the next key belongs to the new one.
func (w *Window) update(gtx layout.Context) {
	w.moveFocus(gtx)
	w.updateSides(gtx)
	w.updateTabBar(gtx)
	w.updateStatusBar(gtx)
	var updated []*pane
	for w.current != nil {
		panes := slices.DeleteFunc(w.current.visiblePanes(), func(p *pane) bool { return slices.Contains(updated, p) })
		if len(panes) == 0 {
			break
		}
		updated = append(updated, panes[0])
		panes[0].update(gtx)
	}
	// Gio drops the focus of a tag that a frame lacks, so only here is it settled.
	if w.moveFocus(gtx) {
		w.refocus = false
	}
}

// moveFocus gives the current pane the keyboard if it is due, and no popup has it.
func (w *Window) moveFocus(gtx layout.Context) (moved bool) {
	if w.current == nil {
		return false
	}
	w.ui.Home = w.current.focusTag()
	if moved = w.refocus && gtx.Enabled() && !w.ui.HasPopup(); moved && !gtx.Focused(w.ui.Home) {
		gtx.Execute(key.FocusCmd{Tag: w.ui.Home})
	}
	if c := w.chats.beside; c != nil && w.chats.inSide && !w.refocus {
		w.ui.Home = c.Tag() // or the next question would be typed into the shell
	}
	return moved
}

// received is how much output the last frame showed.
func (w *Window) received() (bytes int) {
	if w.current != nil {
		for _, p := range w.current.visiblePanes() {
			bytes += p.view.Received()
		}
	}
	return bytes
}

func (w *Window) setTitle() {
	if w.current == nil {
		return
	}
	if title := w.current.title(); title != w.title {
		w.title = title
		w.native.Option(app.Title(title))
	}
}
