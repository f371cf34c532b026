package files

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

// Pace works out a job's speed from its progress. It belongs to one goroutine.
type Pace struct {
	samples []sample
}

type sample struct {
	at       time.Time
	progress Progress
}

// Describe returns the current progress as one line, with the speed over the last few seconds.
func (pace *Pace) Describe(p Progress, now time.Time) string {
	const window = 4 * time.Second
	if p.Interrupted {
		pace.samples = nil
		return "The connection was lost. This goes on once it is back."
	}
	if p.Counting && p.TotalFiles == 0 {
		return "Starting…"
	}
	if p.Counting {
		return fmt.Sprintf("Counting files: %s", humanize.Comma(p.TotalFiles))
	}
	pace.samples = append(pace.samples, sample{now, p})
	for len(pace.samples) > 1 && now.Sub(pace.samples[1].at) >= window {
		pace.samples = pace.samples[1:]
	}
	text := humanize.Bytes(uint64(p.Bytes)) + " of " + humanize.Bytes(uint64(max(p.Bytes, p.TotalBytes)))
	if p.Bytes == 0 && p.TotalFiles > 1 {
		text = humanize.Comma(p.Files) + " of " + humanize.Comma(p.TotalFiles) + " files"
	}
	first := pace.samples[0]
	elapsed := now.Sub(first.at)
	speed := float64(p.Bytes-first.progress.Bytes) / elapsed.Seconds()
	switch {
	case elapsed >= window && p == first.progress:
		return text + " · waiting"
	case elapsed < window/10 || speed == 0:
		return text
	}
	left := time.Duration(float64(max(p.TotalBytes-p.Bytes, 0))/speed+1) * time.Second
	return fmt.Sprintf("%s · %s/s · %v left", text, humanize.Bytes(uint64(speed)), left)
}

// Fraction is the part that is done, from 0 to 1.
func (p Progress) Fraction() float32 {
	switch {
	case p.Counting || p.TotalFiles == 0:
		return 0
	case p.Bytes == 0 || p.TotalBytes == 0:
		return float32(p.Files) / float32(p.TotalFiles)
	}
	return min(float32(p.Bytes)/float32(p.TotalBytes), 1)
}
