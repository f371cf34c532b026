//go:build patched

package patchtest

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"

	"hearth/internal/testkit/xvfb"
)

const (
	onCPU = "HEARTH_RENDERER=cpu"
	onGPU = "HEARTH_RENDERER=gpu"
)

func requireAlike(t *testing.T, got, want *image.RGBA, tolerance int) {
	t.Helper()
	if got.Rect != want.Rect {
		t.Fatalf("the window is %v, want %v", got.Rect, want.Rect)
	}
	var worst, at, count int
	for i := range got.Pix {
		d := int(max(got.Pix[i], want.Pix[i]) - min(got.Pix[i], want.Pix[i]))
		if d > tolerance {
			count++
		}
		if d > worst {
			worst, at = d, i
		}
	}
	if x, y := at%got.Stride/4, at/got.Stride; count > 0 {
		t.Fatalf("%d values differ by more than %d; pixel %d,%d is %v, want %v", count, tolerance, x, y, got.At(x, y), want.At(x, y))
	}
}

func TestCPUDrawsLikeGPU(t *testing.T) {
	cpu, gpu := startPainter(t, xvfb.Start(t), onCPU), startPainter(t, xvfb.Start(t), onGPU)
	for range 4 {
		requireAlike(t, cpu.picture(), gpu.picture(), 8)
		for range 10 {
			cpu.do(orderChange)
			gpu.do(orderSame, orderChange)
		}
	}
	if cpu.maps("libEGL_") || !gpu.maps("libEGL_") {
		t.Errorf("an EGL driver is loaded: %v on the CPU, %v on the GPU", cpu.maps("libEGL_"), gpu.maps("libEGL_"))
	}
}

func TestDamageEqualsFullRepaint(t *testing.T) {
	for name, flags := range map[string]string{"shared": "", "copied": "-extension MIT-SHM"} {
		t.Run(name, func(t *testing.T) {
			d := startServer(t, flags)
			p := startPainter(t, d.Display, onCPU)
			rng := rand.New(rand.NewPCG(3, 4))
			for round := range 12 {
				switch round % 4 {
				case 1:
					p.Resize(100+rng.IntN(900), 100+rng.IntN(600))
				case 3:
					d.Xdotool("windowunmap", "--sync", p.ID, "windowmap", "--sync", p.ID)
				}
				for range 15 {
					p.do(orderChange)
				}
				patched := p.picture()
				p.do(orderBlank)
				requireAlike(t, patched, p.picture(), 0)
			}
			if shared := p.maps("memfd:gio-window"); shared != (flags == "") {
				t.Errorf("memory is shared: %v", shared)
			}
		})
	}
}

var scribbleColor = color.RGBA{R: 0x7f, G: 0x7f, B: 0x7f, A: 0xff}

// scribble changes the screen's first pixel behind the server's back. It lasts until a frame covers it.
func (s server) scribble(t *testing.T) {
	t.Helper()
	file, err := os.OpenFile(s.buffer, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var header [20]uint32
	if err := binary.Read(file, binary.BigEndian, &header); err != nil {
		t.Fatal(err)
	}
	if _, err := file.WriteAt(bytes.Repeat([]byte{scribbleColor.R}, 3), int64(header[0]+12*header[19])); err != nil {
		t.Fatal(err)
	}
}

func TestEqualFramesAreNotPresented(t *testing.T) {
	for _, renderer := range []string{onCPU, onGPU} {
		t.Run(renderer, func(t *testing.T) {
			d := startServer(t, "")
			p := startPainter(t, d.Display, renderer)
			before := p.picture()
			d.scribble(t)
			p.do(orderSame, orderAnimate, orderSame)
			if p.Screenshot().At(0, 0) != scribbleColor {
				t.Fatal("an equal frame was presented")
			}
			if renderer == onCPU && p.picture().At(0, 0) != scribbleColor {
				t.Fatal("a change in one corner repainted the other")
			}
			d.Xdotool("windowunmap", "--sync", p.ID, "windowmap", "--sync", p.ID)
			xvfb.Wait(t, "the exposed window to be painted", func() bool { return p.Screenshot().At(0, 0) == before.At(0, 0) })
			requireAlike(t, p.picture(), before, 0)
		})
	}
}

// Xvfb cannot use a GPU, whether or not the machine has one.
func TestCPUIsChosenWithoutGPU(t *testing.T) {
	p := startPainter(t, xvfb.Start(t))
	p.picture()
	if _, err := os.Stat("/dev/dxg"); err != nil && p.maps("libEGL_") {
		t.Error("an EGL driver is loaded")
	}
}

func TestFailureToStartIsAnError(t *testing.T) {
	d := xvfb.Start(t)
	for setting, want := range map[string]string{
		"DISPLAY=":              "cannot connect to the X server",
		"HEARTH_RENDERER=metal": "set it to gpu or cpu",
	} {
		cmd := painterCommand()
		cmd.Env = append(d.Env(cmd.Env), setting)
		out, err := cmd.Output()
		if err != nil || !strings.HasPrefix(string(out), "closed: ") || !strings.Contains(string(out), want) {
			t.Errorf("with %s: %q, %v; want a DestroyEvent that says %q", setting, out, err, want)
		}
	}
}

func TestLosingTheServerEndsTheProgram(t *testing.T) {
	for _, renderer := range []string{onCPU, onGPU} {
		t.Run(renderer, func(t *testing.T) {
			d := startServer(t, "")
			p := startPainter(t, d.Display, renderer)
			p.picture()
			if err := syscall.Kill(d.pid, syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
			xvfb.Wait(t, "the painter to end", p.Exited)
			if p.ExitCode() != 1 {
				t.Errorf("status %d, want 1", p.ExitCode())
			}
		})
	}
}
