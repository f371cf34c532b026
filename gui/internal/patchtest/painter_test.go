//go:build patched

package patchtest

import (
	"bufio"
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gioui.org/app"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"hearth/internal/testkit/xvfb"
)

// The painter is this test binary run again. It shows a scene, and draws one
// frame for each line of its input.
const painterEnv = "HEARTH_TEST_PAINTER"

const (
	orderSame    = "same"    // the same frame again
	orderChange  = "change"  // one random change
	orderBlank   = "blank"   // nothing, so that the next frame is painted whole
	orderStamp   = "stamp"   // the next colour in the last pixel, which reaches the screen last
	orderAnimate = "animate" // 20 equal frames that each ask for the next
)

func stampColor(n int) color.NRGBA { return color.NRGBA{R: uint8(8 * n), G: 0xff, A: 0xff} }

func runPainter() {
	w := new(app.Window)
	w.Option(app.Size(570, 340))
	orders := make(chan string, 1)
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			orders <- lines.Text()
			w.Invalidate()
		}
	}()
	sc := newScene()
	var ops op.Ops
	var stamps, animation int
	for {
		switch e := w.Event().(type) {
		case app.DestroyEvent:
			fmt.Println("closed:", e.Err)
			os.Exit(0)
		case app.FrameEvent:
			gtx := app.NewContext(&ops, e)
			var order string
			select {
			case order = <-orders:
			default:
			}
			switch order {
			case orderChange:
				sc.change()
			case orderStamp:
				stamps++
			case orderAnimate:
				order, animation = "", 20
			}
			if animation > 0 {
				gtx.Execute(op.InvalidateCmd{})
				animation--
				if animation == 0 {
					order = orderAnimate
				}
			}
			if order != orderBlank {
				sc.layout(gtx)
				paint.FillShape(&ops, stampColor(stamps), clip.Rect{Min: e.Size.Sub(image.Pt(1, 1)), Max: e.Size}.Op())
			}
			e.Frame(&ops)
			if order != "" {
				fmt.Println(order)
			}
		}
	}
}

type painter struct {
	probe
	t      *testing.T
	orders io.Writer
	stamps int
}

func painterCommand(env ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(append(os.Environ(), painterEnv+"=1", "HEARTH_RENDERER="), env...)
	return cmd
}

func startPainter(t *testing.T, d *xvfb.Display, env ...string) *painter {
	t.Helper()
	cmd := painterCommand(env...)
	orders, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	return &painter{probe: probe{Window: d.Run(cmd)}, t: t, orders: orders}
}

func (p *painter) do(orders ...string) {
	p.t.Helper()
	for _, order := range orders {
		fmt.Fprintln(p.orders, order)
		p.until(p.t, order)
	}
}

// picture returns the window once all frames so far are on the screen, less the stamp.
func (p *painter) picture() *image.RGBA {
	p.t.Helper()
	p.do(orderStamp)
	p.stamps++
	var last image.Point
	xvfb.Wait(p.t, "the stamp on the screen", func() bool {
		shot := p.Screenshot()
		last = shot.Bounds().Max.Sub(image.Pt(1, 1))
		return shot.At(last.X, last.Y) == color.RGBA(stampColor(p.stamps))
	})
	shot := p.Screenshot().(*image.RGBA)
	shot.SetRGBA(last.X, last.Y, color.RGBA{})
	return shot
}

// maps reports whether the painter has mapped a file with this in its name.
func (p *painter) maps(name string) bool {
	p.t.Helper()
	maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", p.Pid()))
	if err != nil {
		p.t.Fatal(err)
	}
	return strings.Contains(string(maps), name)
}

// server is a display whose process and frame buffer a test can reach.
type server struct {
	*xvfb.Display
	pid    int
	buffer string
}

// startServer puts a script in Xvfb's place that adds flags and notes how it was run.
func startServer(t *testing.T, flags string) server {
	t.Helper()
	program, err := exec.LookPath("Xvfb")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nprintf '%%s\\n' $$ \"$@\" >\"$0.args\"\nexec '%s' \"$@\" %s\n", program, flags)
	if err := os.WriteFile(filepath.Join(dir, "Xvfb"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	s := server{Display: xvfb.Start(t)}
	args, err := os.ReadFile(filepath.Join(dir, "Xvfb.args"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := fmt.Sscan(string(args), &s.pid); err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(args), "-fbdir\n")
	folder, _, _ := strings.Cut(rest, "\n")
	s.buffer = filepath.Join(folder, "Xvfb_screen0")
	return s
}
