package gateway

import (
	"context"

	"hearth/inference"
	"hearth/inference/profile"
)

// minToolParameters is the size from which a model does better with its own tool calls than with code blocks.
const minToolParameters = 3_500_000_000

// minParameters is minToolParameters for a server whose model would otherwise be led as a small one, and else zero.
func minParameters(p profile.Profile) int64 {
	if p.Protocol == profile.ProtocolTools || p.Masked() {
		return 0
	}
	return minToolParameters
}

// suitsTools reports whether the model's file suggests that it calls tools well. It reads the file's header once.
func (l *local) suitsTools() bool {
	if known := l.toolsSuit.Load(); known != nil {
		return *known
	}
	model, err := l.profiles.Model(l.model)
	if err != nil {
		return false
	}
	info, err := model.Read()
	if err != nil {
		return false // the request itself reports what is wrong
	}
	suits := info.TemplateHasTools && info.Parameters >= minToolParameters
	l.toolsSuit.Store(&suits)
	return suits
}

// lacksTools is false, since only a running server knows. See checkTemplate.
func (l *local) lacksTools(context.Context) bool { return false }

// checkTemplate fails with inference.ErrNoTools if the running server would drop req's tools.
func (l *local) checkTemplate(ctx context.Context, s session, req inference.Request) error {
	if len(req.Tools) == 0 || l.toolsChecked.Load() {
		return nil
	}
	if s.client.DropsTools(ctx) {
		return inference.ErrNoTools
	}
	l.toolsChecked.Store(ctx.Err() == nil)
	return nil
}
