package agentcmd

import (
	"context"

	"hearth/agentcore/agent"
)

// pauseOnSignals never pauses: Windows has no signal for it.
func pauseOnSignals(context.Context) *agent.Control { return &agent.Control{} }
