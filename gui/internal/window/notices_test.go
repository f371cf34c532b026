package window

import (
	"testing"
	"time"
)

func TestNoticesAreLimited(t *testing.T) {
	var limit noticeLimit
	allowed, now := 0, time.Now()
	for i := range 1000 {
		if limit.allow(now.Add(time.Duration(i) * 10 * time.Millisecond)) {
			allowed++
		}
	}
	if allowed != 10 { // five at once, and five in ten seconds
		t.Errorf("%d were allowed", allowed)
	}
}
