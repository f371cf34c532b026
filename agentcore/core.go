package agentcore

import (
	"fmt"
	"sync"

	"hearth/agentcore/snippet"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/knowledge"
	"hearth/knowledge/memory"
	"hearth/knowledge/skills"
	"hearth/sessions/hosts"
	"hearth/store"
	"hearth/store/config"
	"hearth/store/vault"
)

// Core is the store and what stands on it, as the window and the command line
// share it. It is safe for concurrent use.
type Core struct {
	Profiles  *profile.Registry
	Gateway   *gateway.Gateway
	Installer setup.Installer
	Vault     *vault.Vault
	Hosts     *hosts.Book
	History   *History
	Knowledge *knowledge.Library
	Skills    *skills.Library
	Memory    *memory.Book
	Snippets  *snippet.Library

	records   *store.Store
	passwords passwords

	mu          sync.Mutex
	options     gateway.Options
	skilled     config.Skills
	remembering config.Memory
}

// Open is OpenWith for the default settings, except those of models.
func Open(dirs config.Dirs, models config.Models) *Core {
	settings := config.Default()
	settings.Models = models
	return OpenWith(dirs, settings)
}

// OpenWith reads only the policy: the store opens with its first request.
func OpenWith(dirs config.Dirs, settings config.Config) *Core {
	records := store.New(dirs.Data)
	profiles := profile.NewRegistry(records)
	c := &Core{
		Profiles:  profiles,
		Gateway:   gateway.New(profiles, gateway.Options{DataDir: dirs.Data}),
		Installer: setup.Installer{Profiles: profiles, DataDir: dirs.Data},
		Vault:     vault.New(records),
		records:   records,
	}
	c.History = &History{records: records, dataDir: dirs.Data, ledger: c.Gateway.Ledger}
	c.Knowledge = knowledge.New(profiles, c.Gateway)
	c.Skills, c.Memory = skills.New(records, c.Gateway.Masker), memory.New(records, c.Gateway.Masker)
	c.Snippets = snippet.New(records, c.Gateway.Masker)
	c.Hosts = hosts.NewBook(records, c.Vault)
	c.Hosts.Followers = []hosts.Follower{c.Memory.FollowRename, c.Skills.FollowRename}
	c.Installer.Gateway, c.Installer.Vault = c.Gateway, c.Vault
	c.Apply(settings)
	return c
}

// Apply applies changed settings to later requests.
func (c *Core) Apply(settings config.Config) {
	c.configure(func(o *gateway.Options) { o.Models, o.Privacy, o.Web = settings.Models, settings.Privacy, settings.Web })
	c.mu.Lock()
	defer c.mu.Unlock()
	c.skilled, c.remembering = settings.Skills, settings.Memory
}

// Configure is Apply for the settings of models alone.
func (c *Core) Configure(models config.Models) {
	c.configure(func(o *gateway.Options) { o.Models = models })
}

func (c *Core) configure(change func(*gateway.Options)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.options)
	c.options.DataDir, c.options.Vault = c.Installer.DataDir, c.Vault
	c.Gateway.Configure(c.options)
}

// Close lets go of the models and the store.
func (c *Core) Close() error {
	c.Knowledge.Close()
	c.Gateway.Close()
	if err := c.records.Close(); err != nil {
		return fmt.Errorf("closing the store: %w", err)
	}
	return nil
}
