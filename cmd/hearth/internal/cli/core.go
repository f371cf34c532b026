package cli

import (
	"fmt"
	"os"

	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/store"
)

// core is the store and what stands on it.
type core struct {
	profiles  *profile.Registry
	gateway   *gateway.Gateway
	installer setup.Installer
}

// core touches no disk: the store opens with its first request. Everything is
// closed when the command ends.
func (a *app) core() *core {
	if a.opened != nil {
		return a.opened
	}
	records := store.New(a.dirs.Data)
	profiles := profile.NewRegistry(records)
	models := a.settings.Config.Models
	a.opened = &core{
		profiles:  profiles,
		gateway:   gateway.New(profiles, gateway.Options{DataDir: a.dirs.Data, LlamaServer: models.LlamaServer, ContextSize: models.ContextSize}),
		installer: setup.Installer{Profiles: profiles, DataDir: a.dirs.Data},
	}
	a.cleanups = append(a.cleanups, func() {
		a.opened.gateway.Close()
		if err := records.Close(); err != nil {
			fmt.Fprintln(os.Stderr, "hearth: closing the store:", err)
		}
	})
	return a.opened
}
