// Package locked gives the reasons that controls show when the policy disables them. The core enforces the policy.
package locked

import (
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// Why returns why a control that needs features cannot be used, or "".
func Why(features ...policy.Feature) string {
	switch p := policy.InForce(); {
	case p.Allows(features...):
		return ""
	case p.Err != nil:
		return "Locked: your organisation's policy cannot be used. The AI Manager says why"
	default:
		return widget.Sentence(p.Check(features...).Error())
	}
}

// Setting returns why a setting has no effect with this value, or "".
func Setting(key, value string) string {
	switch key {
	case "privacy.offline":
		return Why(policy.Network)
	case "agent.live_shell":
		return Why(policy.Unasked)
	case "memory.enabled", "memory.suggest":
		return Why(policy.Memory)
	case "models.runtime_updates":
		return Why(policy.Downloads)
	case "agent.mode":
		if value == "full-access" {
			return Why(policy.Unasked)
		}
		return Why(policy.Changes)
	}
	return ""
}
