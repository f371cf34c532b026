// Package agentcore wires the store, the gateway, the hosts and the agent together.
// The window and the command line each open one [Core]. The work is done in the packages below it.
//
// A run is the loop in package agent. It keeps its messages in conversation, asks the model for tool
// calls through protocol, and has package tool prepare each one. Only package gate lets a command run
// without the user's approval. The run acts in a place, reports through event, and is stored, with
// what undoes it, in history.
//
// chat, swarm, schedule and workflow are the ways to use runs. journal, shellhistory and snippet keep
// what the user did, and render and export lay out answers without Gio.
package agentcore

import (
	"fmt"
	"sync"

	"hearth/agentcore/agent"
	"hearth/agentcore/allow"
	"hearth/agentcore/history"
	"hearth/agentcore/place"
	"hearth/agentcore/shellhistory"
	"hearth/agentcore/snippet"
	"hearth/inference/gateway"
	"hearth/inference/mcp"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/knowledge"
	"hearth/knowledge/gather"
	"hearth/knowledge/memory"
	"hearth/knowledge/skills"
	"hearth/sessions/hosts"
	"hearth/store"
	"hearth/store/config"
	"hearth/store/policy"
	"hearth/store/vault"
)

// Core holds the store and the services that the window and the command line share. It is safe for concurrent use.
type Core struct {
	Profiles  *profile.Registry
	Gateway   *gateway.Gateway
	Installer setup.Installer
	Vault     *vault.Vault
	Hosts     *hosts.Store
	Allowed   *allow.Store
	Machines  *place.Machines
	History   *history.History
	Commands  *shellhistory.History
	Gatherer  *gather.Gatherer
	Agent     *agent.Agent
	Knowledge *knowledge.Library
	Skills    *skills.Library
	Memory    *memory.Store
	Snippets  *snippet.Library
	MCP       *mcp.Registry

	records    *store.Store
	modelHosts *modelHosts

	mu     sync.Mutex
	skills config.Skills
	memory config.Memory
}

// Open returns a Core. It reads only the policy; the store is opened on first use.
func Open(dirs config.Dirs, settings config.Config) *Core {
	records := store.New(dirs.Data)
	profiles := profile.NewRegistry(records)
	c := &Core{
		Profiles:  profiles,
		Gateway:   gateway.New(profiles, gateway.Options{DataDir: dirs.Data}),
		Installer: setup.Installer{Profiles: profiles, DataDir: dirs.Data},
		Vault:     vault.New(records),
		records:   records,
	}
	c.Knowledge = knowledge.New(profiles, c.Gateway)
	c.Skills, c.Memory = skills.New(records, c.Gateway.Masker), memory.New(records, c.Gateway.Masker)
	c.Commands = shellhistory.New(records, c.Gateway)
	c.Snippets = snippet.New(records, c.Gateway.Masker)
	c.Hosts = hosts.NewStore(records, c.Vault)
	c.modelHosts = newModelHosts(c.Hosts)
	c.MCP = mcp.NewRegistry(profiles, c.Gateway, c.Vault)
	followWithMCP := func(rename hosts.Rename) ([]store.Op, error) { return c.MCP.FollowRename(rename.ApplyFold) }
	followWithProfiles := func(rename hosts.Rename) ([]store.Op, error) { return profiles.FollowRename(rename.Apply) }
	c.Allowed = &allow.Store{Records: records, Hosts: c.Hosts, Masker: c.Gateway.Masker, Policy: c.Policy}
	c.Hosts.Followers = []hosts.Follower{
		c.Allowed.FollowRename, c.Memory.FollowRename, c.Skills.FollowRename, followWithMCP, followWithProfiles,
	}
	c.Installer.Gateway, c.Installer.Vault = c.Gateway, c.Vault
	c.Machines = &place.Machines{Hosts: c.Hosts, Vault: c.Vault, Profiles: profiles}
	c.History = history.New(records, c.Gateway.Ledger, c.Machines)
	c.Gatherer = &gather.Gatherer{
		Gateway: c.Gateway, Memory: c.Memory, Skills: c.Skills, Knowledge: c.Knowledge, Hosts: c.Hosts, Settings: c.gatherSettings,
	}
	c.Agent = &agent.Agent{
		Gateway: c.Gateway, Web: c.Gateway, Allowed: c.Allowed, History: c.History, Machines: c.Machines,
		Gatherer: c.Gatherer, Knowledge: c.Knowledge, MCP: c.MCP, Policy: c.Policy,
	}
	c.Apply(settings)
	return c
}

// Apply applies changed settings to later requests.
func (c *Core) Apply(settings config.Config) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.skills, c.memory = settings.Skills, settings.Memory
	c.Commands.Apply(settings.History)
	c.Gateway.Configure(gateway.Options{
		DataDir: c.Installer.DataDir, Vault: c.Vault, Hosts: c.modelHosts,
		Models: settings.Models, Privacy: settings.Privacy, Web: settings.Web,
	})
}

// Policy returns the administrator's policy. The agent, the gateway and every masker enforce it themselves; the UI reads
// it only to disable a control and say why.
func (c *Core) Policy() policy.Policy { return policy.InForce() }

func (c *Core) gatherSettings() (config.Memory, config.Skills) {
	c.mu.Lock()
	defer c.mu.Unlock()
	memory := c.memory
	memory.Enabled = memory.Enabled && c.Policy().Allows(policy.Memory)
	return memory, c.skills
}

// Close closes the MCP servers, the models and the store.
func (c *Core) Close() error {
	c.Commands.Close()
	c.MCP.Close()
	c.Knowledge.Close()
	c.Gateway.Close()
	c.modelHosts.close()
	if err := c.records.Close(); err != nil {
		return fmt.Errorf("closing the store: %w", err)
	}
	return nil
}
