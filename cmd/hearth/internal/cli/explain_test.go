package cli

import (
	"strings"
	"testing"

	"hearth/agentcore/gate"
)

func TestExplain(t *testing.T) { runScripts(t, "explain", nil) }
