//go:build patched

package gui

import (
	"image"
	"testing"

	"hearth/internal/testkit/xvfb"
)

func TestAPictureShowsInsideThePadding(t *testing.T) {
	for _, renderer := range []string{"cpu", "gpu"} {
		t.Run(renderer, func(t *testing.T) {
			d := newDesk(t)
			d.env = append(d.env, "HEARTH_RENDERER="+renderer)
			// One magenta pixel, stretched to 50 by 40, after the window has told its cell size.
			d.write("picture", "\x1b[?25l\x1b]1337;File=inline=1;width=50px;height=40px;preserveAspectRatio=0:"+
				"R0lGODlhAQABAIAAAP8A/wAAACwAAAAAAQABAAACAkQBADs=\a")
			script := `printf '\n\n\n\033[48;2;0;255;0m \033[m\033[H'
				stty -echo -icanon; : >ready; head -c1 >/dev/null; cat picture; exec cat`
			d.launch("-o", "terminal.padding_x=30", "-o", "terminal.padding_y=0", "-e", "sh", "-c", script)
			xvfb.Wait(t, "the program", func() bool { return d.exists("ready") })
			d.see(0x00ff00)
			d.Type("x")
			d.await("the picture", image.Rect(30, 0, 80, 40).String(), func() string { return d.find(magenta).String() })
		})
	}
}
