package console

import (
	"runtime"
	"strings"
	"testing"
)

func TestLargePipedInputArrivesWhole(t *testing.T) {
	for _, size := range []int{0, maxPipedInMemory, maxPipedInMemory + 100_000} {
		want := strings.Repeat("0123456\n", size/8)
		if got, err := ReadPiped(strings.NewReader(want)); got != want || err != nil {
			t.Errorf("%d bytes read back as %d: %v", size, len(got), err)
		}
	}
}

// endlessInput notes the most memory that was in use while it was read.
type endlessInput struct {
	reads int
	peak  uint64
}

func (e *endlessInput) Read(p []byte) (int, error) {
	e.reads++
	if e.reads%10_000 == 0 {
		e.peak = max(e.peak, heapInUse())
	}
	return len(p), nil
}

func heapInUse() uint64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestEndlessPipedInputIsRefusedInLittleMemory(t *testing.T) {
	before, input := heapInUse(), &endlessInput{}
	_, err := ReadPiped(input)
	if err == nil || !strings.Contains(err.Error(), "over the limit") || input.peak == 0 || input.peak > before+4*maxPipedInMemory {
		t.Errorf("%v, with %d bytes in use after %d", err, input.peak, before)
	}
}
