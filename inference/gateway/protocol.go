package gateway

import (
	"hearth/inference/profile"
)

// callsTools reports whether p is offered tools. It asks no server.
func (g *Gateway) callsTools(p profile.Profile) bool {
	switch {
	case p.Provider == profile.CLI || p.Embeds || p.Protocol == profile.ProtocolJSON:
		return false
	case p.Protocol == profile.ProtocolTools:
		return true
	case p.NoTools:
		return false
	}
	return p.Provider == profile.OpenAI
}
