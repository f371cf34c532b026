package netwatch

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestANewAddressAndASleepAreEachToldOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		w := &watcher{addresses: func() string {
			switch since := time.Since(start); {
			case since < 10*time.Second:
				return "home"
			case since == 20*time.Second:
				time.Sleep(time.Minute)
			}
			return "train"
		}}
		changes, stop := w.watch()
		for _, want := range []time.Duration{10 * time.Second, 80 * time.Second} {
			<-changes
			if got := time.Since(start); got != want {
				t.Errorf("told after %v, want %v", got, want)
			}
		}
		time.Sleep(time.Minute)
		stop()
		time.Sleep(2 * pollInterval)
		if len(changes) > 0 {
			t.Error("told without a change")
		}
	})
}
