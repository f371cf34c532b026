package profilepage

import (
	"context"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/gateway"
	"hearth/inference/profile"
)

// connectionTest is the state of a connection test. It also shows other errors, in place of a result.
type connectionTest struct {
	cancel context.CancelFunc // set while it runs
	runs   int
	text   string
	passed bool
}

func (t *connectionTest) start(env *page.Env, p profile.Profile, typedKey string) {
	t.clear()
	mine := t.runs
	t.text = "Testing the connection…"
	test := func(ctx context.Context) (gateway.Trial, error) { return env.Core.Gateway.Test(ctx, p, typedKey) }
	t.cancel = page.Go(env, test, func(result gateway.Trial, err error) {
		if mine != t.runs {
			return
		}
		t.fail(err)
		if err == nil {
			t.text, t.passed = "The connection works: the model "+result.String()+".", true
		}
		env.Changed()
	})
}

// clear also stops a test that is under way.
func (t *connectionTest) clear() {
	if t.cancel != nil {
		t.cancel()
	}
	*t = connectionTest{runs: t.runs + 1}
}

func (t *connectionTest) fail(err error) {
	t.clear()
	if err != nil && !page.Cancelled(err) {
		t.text = widget.Sentence(err.Error())
	}
}

func (t *connectionTest) running() bool { return t.cancel != nil }

func (t *connectionTest) line(ui *widget.UI) layout.Widget {
	icon, fg := ui.Icon(theme.IconWarning, ui.Error), ui.Error
	if t.running() {
		icon, fg = ui.Spinner("Testing"), ui.Dim
	} else if t.passed {
		icon, fg = ui.Icon(theme.IconCheck, ui.OK), ui.OK
	}
	return widget.Row(2*theme.Step, layout.Rigid(icon), layout.Flexed(1, ui.Label(t.text).In(fg).Layout))
}

// bar is the result on a card of its colour, or no row at all.
func (t *connectionTest) bar(ui *widget.UI) []row {
	if t.text == "" {
		return nil
	}
	c := widget.Card{Border: ui.Error}
	if t.running() {
		c.Border = ui.Line
	} else if t.passed {
		c.Border = ui.OK
	}
	return []row{{draw: func(gtx layout.Context) layout.Dimensions { return c.Layout(gtx, ui, t.line(ui)) }}}
}
