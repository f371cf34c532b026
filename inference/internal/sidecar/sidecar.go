// Package sidecar runs a model's server for as long as any Hearth process uses it.
//
// A server's parent is a supervisor: this executable, started again under another name. Each user holds a lease, which
// is an open connection to the supervisor. The operating system closes a lease however its process ends, so the
// supervisor always notices when the last one closes, and then ends the server and itself. A request in flight is one
// more connection, which delays sleep and stopping.
package sidecar

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Spec describes a server. Processes share one if they agree on the model, its context and Asked.
type Spec struct {
	Program     string
	Model       string
	ContextSize int
	// MLX says that Program is mlx_lm.server, and Model a folder.
	MLX    bool
	Embeds bool
	// Pooling is for an embedding model whose file names none.
	Pooling string
	// GPULayers is none to keep the model off the GPU. All and auto say what is expected of the server's own fitting.
	GPULayers string
	// Checkpoints bounds the copies of a recurrent state or sliding window; zero leaves that to the server.
	Checkpoints int
	// PromptCache is the memory for the prompts of other conversations than the last, in bytes.
	PromptCache int64
	Asked       Tuning
	// Idle is how long the model stays loaded without a request; zero is for ever.
	Idle time.Duration
	// Need is the memory that the model is expected to take.
	Need int64
	// Dir is a private folder for the lock, the sockets and the log.
	Dir string
}

// Tuning holds a profile's options for a server. Zero values are automatic.
type Tuning struct {
	Threads   int
	GPULayers string
}

// SameServer reports whether two specs share a server.
func (s Spec) SameServer(other Spec) bool {
	return s.Model == other.Model && s.ContextSize == other.ContextSize && s.Asked == other.Asked
}

// State is the status of a server.
type State string

// A server is starting until it listens, and loading until it takes requests.
const (
	Stopped  State = "stopped"
	Starting State = "starting"
	Loading  State = "loading"
	Ready    State = "ready"
	Busy     State = "busy"
	Sleeping State = "sleeping"
	Failed   State = "failed"

	taken State = "taken" // another supervisor has this spec
)

// Loaded reports whether a server in this state takes memory.
func (s State) Loaded() bool { return s != Stopped && s != Sleeping && s != Failed }

// notice is a supervisor's message to its clients, as one line of JSON.
type notice struct {
	Status
	Address
}

// A verb is the line with which a connection to the supervisor begins.
const (
	verbHold   = "hold"
	verbUse    = "use"
	verbStatus = "status"
	verbSleep  = "sleep"
	verbStop   = "stop"
)

const filePrefix = "model-"

// file names one of the files that belong to the spec.
func (s Spec) file(suffix string) string {
	id := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%v", s.Model, s.ContextSize, s.Asked))
	return filepath.Join(s.Dir, fmt.Sprintf("%s%x%s", filePrefix, id[:5], suffix))
}

// PromptDir is where llama-server saves and restores evaluated prompts.
func (s Spec) PromptDir() string { return filepath.Join(s.Dir, "prompts") }

// Server is the program's name in messages.
func (s Spec) Server() string {
	if s.MLX {
		return "mlx_lm.server"
	}
	return "llama-server"
}

// Environment keeps only what loads libraries and picks devices. Inherited LLAMA_ARG_* variables could switch on tools,
// and the server must not see the user's keys.
func Environment() []string {
	const prefixes = "PATH= HOME= TMPDIR= XDG_RUNTIME_DIR= SYSTEMROOT= TEMP= TMP= USERPROFILE= LOCALAPPDATA= PATHEXT= " +
		"LD_LIBRARY_PATH= DYLD_ GGML_ CUDA_ HIP_ ROCR_ HSA_ VK_ OMP_"
	var kept []string
	for _, variable := range os.Environ() {
		for prefix := range strings.FieldsSeq(prefixes) {
			if strings.HasPrefix(strings.ToUpper(variable), prefix) {
				kept = append(kept, variable)
			}
		}
	}
	return kept
}
