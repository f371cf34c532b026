package profilepage

import (
	"slices"

	"gioui.org/layout"

	"hearth/gui/internal/widget"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/service"
)

type stage int

const (
	stageStart stage = iota
	stageService
	stageAccess
	stageName
	stageTest
	stageCount
)

var stageNames = [stageCount]string{"Quick start", "Service", "Model", "Name", "Test"}

// wizard creates a new profile, one stage at a time.
type wizard struct {
	form  *form
	sheet sheet
	stage stage
	// kind is the kind of service that the user asked for.
	kind  service.Kind
	scan  scan
	steps [stageCount]widget.Control
	tiles []widget.Control // one for each of service.All

	cancel, back, next, again widget.Button
	kinds                     [service.BuiltIn + 1]widget.Button
	change                    [stageCount]widget.Button
}

func newWizard(p *Page) *wizard {
	w := &wizard{form: newForm(p, profile.Profile{}), tiles: make([]widget.Control, len(service.All()))}
	w.cancel.Label = "Cancel"
	w.back.Label = "Back"
	w.again.Label = "Test again"
	w.next.Kind = widget.Accent
	for i := range w.kinds {
		w.kinds[i].Label = "Choose"
	}
	for i := range w.change {
		w.change[i] = widget.Button{Label: "Change", Kind: widget.Ghost}
	}
	w.scan.init(p.env)
	w.sheet.focusOn(w.scan.hosts.Label)
	return w
}

func (w *wizard) stop() {
	w.form.stop()
	w.scan.stop()
}

func (w *wizard) turnTo(s stage) {
	f := w.form
	w.stage = s
	w.sheet.frame.Scroll.StartAt(0)
	f.connectionTest.clear()
	switch {
	case s == stageStart:
		w.sheet.focusOn(w.scan.hosts.Label)
	case s == stageService:
		w.sheet.focusOn(stageNames[s])
	case s == stageName:
		w.sheet.focusOn(labelName)
	case s == stageTest:
		f.test()
	case f.service.ID == profile.ToolCustom:
		w.sheet.focusOn(f.command.Label)
	case f.service.HTTP() && f.url.Text() == "":
		w.sheet.focusOn(f.url.Label)
	case f.service.HTTP() && f.keyPlace.Value == inVault:
		w.sheet.focusOn(f.key.Label)
	default:
		w.sheet.focusOn(f.model.Label)
	}
}

// take fills in what the scan found, and skips the stages that this settles.
func (w *wizard) take(found gateway.Found) {
	f := w.form
	w.kind = found.Service.Kind
	f.switchTo(found.Service)
	if w.kind == service.Tool {
		w.turnTo(stageName)
		if !found.Service.Unlisted {
			w.turnTo(stageAccess) // the tool has models to pick from
		}
		return
	}
	f.url.SetText(found.Where)
	f.via.SetText("")
	f.live = found.Models
	f.liveURL = found.Where
	f.trusted.On = false
	if needsKey(found) {
		f.keyPlace.Value = inVault
	}
	known := slices.ContainsFunc(found.Models, func(m service.Model) bool {
		return m.ID == f.model.Text() || m.Loaded && f.model.Text() == profile.AutoModel
	})
	if i := slices.IndexFunc(found.Models, func(m service.Model) bool { return !m.Embeds && !m.Cloud }); !known && i >= 0 {
		f.take(found.Models[i])
	}
	// The model is only a guess, and only the user can grant trust, so this stage is not skipped.
	w.turnTo(stageAccess)
	if found.Problem != nil && !needsKey(found) {
		w.sheet.focusOn(f.url.Label)
	}
}

func (w *wizard) forward() {
	f := w.form
	switch ok, badRow := f.check(); {
	case w.stage == stageAccess && (ok || badRow == labelName):
		w.turnTo(stageName)
	case !ok && badRow != labelName && w.stage != stageAccess:
		w.stage = stageAccess
		fallthrough
	case !ok:
		w.sheet.focusOn(badRow)
	case w.stage == stageName:
		w.turnTo(stageTest)
	default:
		f.save(func() {})
	}
}

func (w *wizard) update(gtx layout.Context) {
	f, was := w.form, w.stage
	switch submitted := f.update(gtx); {
	case w.cancel.Clicked(gtx):
		f.leave(func() {})
	case w.back.Clicked(gtx) && w.stage > stageStart:
		w.turnTo(w.stage - 1)
	case w.again.Clicked(gtx):
		f.test()
	case (submitted || w.next.Clicked(gtx)) && w.stage >= stageAccess:
		w.forward()
	}
	for s := range w.stage {
		if w.steps[s].Clicked(gtx) || w.change[s].Clicked(gtx) {
			w.turnTo(s)
		}
	}
	if found, ok := w.scan.update(gtx); ok {
		w.take(found)
	}
	for kind := range w.kinds {
		switch {
		case !w.kinds[kind].Clicked(gtx):
		case service.Kind(kind) == service.BuiltIn:
			f.close()
			f.env.Perform("model_setup")
		default:
			w.kind = service.Kind(kind)
			w.turnTo(stageService)
		}
	}
	for i, s := range service.All() {
		if w.tiles[i].Clicked(gtx) {
			f.switchTo(s)
			w.turnTo(stageAccess)
		}
	}
	if w.stage == stageTest && was != stageTest {
		w.next.Focus(gtx)
	}
}

func (w *wizard) layout(gtx layout.Context) layout.Dimensions {
	f, ui := w.form, w.form.env.UI
	p, _ := f.draft()
	buttons, rows := []*widget.Button{&w.cancel, &w.back, &w.next}, []row{{draw: w.strip(p)}}
	w.next.Label = "Next"
	switch w.stage {
	case stageStart:
		buttons = buttons[:1]
		rows = slices.Concat(rows, card(ui, "Found", w.scan.rows()...), card(ui, "Or start by hand", w.kindRows()...))
	case stageService:
		buttons = buttons[:2]
		rows = append(rows, w.serviceTiles())
	case stageAccess:
		rows = slices.Concat(rows, f.connectionTest.bar(ui), card(ui, f.service.Name, append(f.accessRows(p), f.modelRows(p)...)...))
	case stageName:
		rows = slices.Concat(rows, f.connectionTest.bar(ui), card(ui, "", f.nameRows(p)...))
	default:
		w.next.Label = "Finish"
		if f.connectionTest.running() {
			w.next.Label = "Skip test and finish"
		} else {
			buttons = slices.Insert(buttons, 2, &w.again)
		}
		rows = slices.Concat(rows, f.connectionTest.bar(ui), card(ui, "Summary", w.summary(p)...))
	}
	return w.sheet.layout(gtx, ui, "Setup wizard", buttons, rows)
}
