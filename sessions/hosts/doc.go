// Package hosts manages the hosts that the user can connect to: those saved in Hearth and those of the ssh config.
//
// A [Host] is a saved connection, and holds no secret. The [Store] lists, saves, renames, imports and exports hosts.
// [Store.Resolve] merges a name with the ssh config into a [Target]. [Store.Connect] returns the target's shared
// connection, answers login prompts from the vault or the user, and opens the target's tunnels.
//
// Many names can lead to one [Machine]. The agent's restrictions therefore apply to the machine, under any name: see
// [Store.AgentProfile] and [Store.Traits].
//
// A Store is safe for concurrent use. It rereads the saved hosts and the ssh config on each call, since other programs
// change both.
package hosts
