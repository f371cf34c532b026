//go:build patched

package patchtest

import (
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"strings"
	"testing"

	"gioui.org/app"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	gioclip "gioui.org/op/clip"
	"gioui.org/op/paint"

	"hearth/gui/internal/clip"
	"hearth/internal/testkit/xvfb"
)

// The probe is this test binary run again. It prints a line an event, as a
// terminal view would get them, and works the selections on F1 to F5.
const probeEnv = "HEARTH_TEST_PROBE"

var probeColor = color.NRGBA{R: 0xf0, G: 0xa3, B: 0x5e, A: 0xff}

func TestMain(m *testing.M) {
	switch {
	case os.Getenv(probeEnv) != "":
		go runProbe()
	case os.Getenv(painterEnv) != "":
		go runPainter()
	default:
		os.Exit(m.Run())
	}
	app.Main()
}

func runProbe() {
	w := new(app.Window)
	w.Option(app.Size(200, 100))
	var ops op.Ops
	for first := true; ; {
		switch e := w.Event().(type) {
		case app.DestroyEvent:
			fmt.Println("closed:", e.Err)
			os.Exit(0)
		case app.FrameEvent:
			gtx := app.NewContext(&ops, e)
			if first {
				gtx.Execute(key.FocusCmd{Tag: w})
			}
			printEvents(gtx, w)
			area := gioclip.Rect(image.Rectangle{Max: e.Size}).Push(&ops)
			event.Op(&ops, w)
			paint.Fill(&ops, probeColor)
			area.Pop()
			e.Frame(&ops)
			if first {
				fmt.Println("ready")
			}
			first = false
		}
	}
}

func printEvents(gtx layout.Context, tag event.Tag) {
	const all = key.ModCtrl | key.ModShift | key.ModAlt | key.ModSuper
	for {
		e, ok := gtx.Event(key.FocusFilter{Target: tag}, clip.Filter(tag), pointer.Filter{Target: tag, Kinds: pointer.Leave},
			key.Filter{Focus: tag, Optional: all}, key.Filter{Focus: tag, Name: key.NameTab, Optional: all})
		if !ok {
			return
		}
		if text, ok := clip.Text(e); ok {
			fmt.Println("paste:" + digest(text))
		}
		switch e := e.(type) {
		case pointer.Event:
			if e.Kind == pointer.Leave {
				fmt.Println("leave")
			}
		case key.EditEvent:
			fmt.Printf("%q\n", e.Text)
		case key.Event:
			chord := strings.TrimPrefix(e.Modifiers.String()+"-"+string(e.Name), "-")
			if e.State == key.Release {
				fmt.Println("up:" + chord)
				continue
			}
			fmt.Println(chord)
			selectionKey(gtx, tag, e.Name)
		}
	}
}

func selectionKey(gtx layout.Context, tag event.Tag, name key.Name) {
	switch name {
	case key.NameF1:
		clip.Request(gtx, clip.Clipboard, tag)
	case key.NameF2:
		clip.Request(gtx, clip.Primary, tag)
	case key.NameF3:
		clip.Write(gtx, clip.Clipboard, "copied ö")
	case key.NameF4:
		clip.Write(gtx, clip.Primary, "selected ö")
	case key.NameF5:
		clip.Write(gtx, clip.Clipboard, largeText())
	}
}

// largeText is about 20 MB, which is more than one X request can hold.
func largeText() string {
	var b strings.Builder
	for i := range 1_000_000 {
		fmt.Fprintf(&b, "line %d of ö…\n", i)
	}
	return b.String()
}

func digest(text string) string {
	if len(text) < 100 {
		return text
	}
	return fmt.Sprintf("%d:%x", len(text), sha256.Sum256([]byte(text)))
}

type probe struct {
	*xvfb.Window
	read int
}

func startProbe(t *testing.T, d *xvfb.Display) *probe {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), probeEnv+"=1", "LC_ALL=C.UTF-8", "XCOMPOSEFILE=", "XDG_CONFIG_HOME="+t.TempDir())
	p := &probe{Window: d.Run(cmd)}
	p.until(t, "ready")
	return p
}

// until waits for a line, and returns the lines between the last call's and it.
func (p *probe) until(t *testing.T, line string) []string {
	t.Helper()
	var before string
	xvfb.Wait(t, fmt.Sprintf("the probe to print %q", line), func() (found bool) {
		before, _, found = strings.Cut(p.Output()[p.read:], line+"\n")
		return found
	})
	p.read += len(before) + len(line) + 1
	return strings.FieldsFunc(before, func(r rune) bool { return r == '\n' })
}
