package files

import (
	"testing"
	"time"
)

func TestPaceShowsSpeedAndAStall(t *testing.T) {
	var pace Pace
	for _, step := range []struct {
		second, bytes int64
		want          string
	}{
		{0, 1e6, "1.0 MB of 100 MB"},
		{2, 21e6, "21 MB of 100 MB · 10 MB/s · 8s left"},
		{7, 21e6, "21 MB of 100 MB · waiting"},
	} {
		got := pace.Describe(Progress{TotalFiles: 1, Bytes: step.bytes, TotalBytes: 100e6}, time.Unix(step.second, 0))
		if got != step.want {
			t.Errorf("got %q, want %q", got, step.want)
		}
	}
}
