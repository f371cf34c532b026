package gateway

import (
	"time"

	"hearth/inference"
	"hearth/inference/profile"
)

// callsTools reports whether p is offered tools. It asks no server and loads no model.
func (g *Gateway) callsTools(p profile.Profile) bool {
	switch {
	case p.Provider == profile.CLI || p.Embeds || p.Protocol == profile.ProtocolJSON:
		return false
	case p.Protocol == profile.ProtocolTools:
		return true
	case p.NoTools:
		return false
	case p.Provider == profile.Local:
		l, err := g.localModels.open(p, g.settings().forModels())
		return err == nil && l.suitsTools()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return time.Now().After(g.noToolsUntil[sizeKeyOf(p)])
}

// rememberNoTools notes that p takes no tools, so that later Targets say so.
func (g *Gateway) rememberNoTools(p profile.Profile) {
	if p.Protocol == profile.ProtocolTools {
		return
	}
	// LM Studio's automatic model is whichever is loaded, so what it showed holds only for a moment.
	changes := p.Provider == profile.LMStudio && p.Model == profile.AutoModel
	if changes || g.profiles.SetNoTools(p) != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.noToolsUntil[sizeKeyOf(p)] = time.Now().Add(time.Minute)
	}
}

// checkTools fails with inference.ErrNoTools if the server says beforehand that req's tools would be of no use. In that
// case only this check has been sent. Otherwise the check counts as part of the request.
func (c *call) checkTools(req inference.Request) error {
	if len(req.Tools) == 0 || !c.via.lacksTools(c.ctx) {
		return nil
	}
	c.gateway.rememberNoTools(c.profile)
	c.record("tool support check", 0, 0, func() string { return "" })
	return inference.ErrNoTools
}
