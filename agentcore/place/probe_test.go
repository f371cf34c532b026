package place

import (
	"testing"

	"hearth/agentcore/gate"
)

func TestProbeOnlyReads(t *testing.T) {
	if v := gate.Check(probeCommand); v.Level != gate.ReadOnly {
		t.Error(v)
	}
}
