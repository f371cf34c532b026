package knowledge

import (
	"runtime"
	"slices"
	"testing"
)

func TestThePreviewSkipsTheNamesThatASyncSkips(t *testing.T) {
	d := newFixture(t)
	d.write(".env", "A=1")
	if runtime.GOOS == "linux" { // the others refuse such a name
		d.write("caf\xe9.txt", "text")
	}
	preview, err := d.Preview(t.Context(), []string{d.root})
	must(t, err)
	d.sync()
	if skipped, err := d.Skipped("docs"); len(preview.Files) > 0 || !slices.Equal(skipped, preview.Skipped) {
		t.Errorf("the preview is %+v, and the sync skipped %v (%v)", preview, skipped, err)
	}
}
