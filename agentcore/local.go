package agentcore

import (
	"hearth/inference/profile"
	"hearth/sessions/runner"
)

// LocalRunner returns this computer as a Runner whose commands cannot see the key of any profile.
func LocalRunner(profiles *profile.Registry) (runner.Runner, error) {
	list, err := profiles.List()
	if err != nil {
		return nil, err
	}
	var local runner.Local
	for _, p := range list {
		if p.KeyEnv != "" {
			local.HiddenEnv = append(local.HiddenEnv, p.KeyEnv)
		}
	}
	return local, nil
}
