//go:build patched

package gui

import (
	"image"
	"os"
	"strings"
	"testing"

	"hearth/internal/testkit/xvfb"
)

func TestAFigureIsDrawnAndTextIsSelectedInTheWindow(t *testing.T) {
	sample, err := os.ReadFile("../agentcore/render/figure/testdata/answer.md")
	if err != nil {
		t.Fatal(err)
	}
	text, _, _ := strings.Cut(string(sample), "```mermaid")
	d, _ := chatDesk(t, text+"$$e^{i\\pi} + 1 = 0$$\n\n```svg\n"+
		"<svg width='60' height='30'><rect width='60' height='30' fill='#12ab34'/></svg>\n```\n\nThe **last** line.\n")
	picture := d.see(0x12ab34)
	if picture.Size() != image.Pt(60, 30) {
		t.Errorf("the picture covers %v", picture)
	}
	xvfb.Wait(t, "the selection", func() bool {
		picture = d.see(0x12ab34) // it moves while the answer settles
		d.window.Drag(picture.Max.Add(image.Pt(0, 34)), picture.Min.Sub(image.Pt(0, 300)))
		d.Key("ctrl+c")
		copied := d.Selection(xvfb.Clipboard)
		return strings.Contains(copied, "</svg>") && strings.Contains(copied, "2. Second") && !strings.Contains(copied, "**")
	})
}
