package profile

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"hearth/inference/internal/transport"
	"hearth/inference/mask"
)

// Provider is the protocol or program through which a profile reaches its model.
type Provider string

const (
	// Local is a model file, run by Hearth's own llama-server.
	Local Provider = "local"
	// OpenAI is a server that speaks OpenAI's chat completions protocol.
	OpenAI Provider = "openai"
	// Anthropic speaks the Messages protocol.
	Anthropic Provider = "anthropic"
	// Ollama speaks Ollama's own protocol, which can set the context size.
	Ollama Provider = "ollama"
	// LMStudio is OpenAI's protocol, and LM Studio's own to learn what is loaded.
	LMStudio Provider = "lmstudio"
	// CLI is a command-line tool on this computer, which may well ask a cloud.
	CLI Provider = "cli"
)

// The tools that a CLI profile can run.
const (
	ToolClaude = "claude"
	ToolCodex  = "codex"
	ToolLMS    = "lms"
	ToolCustom = "custom"
)

// AutoModel is, in an LM Studio profile, whichever model is loaded.
const AutoModel = "auto"

// Efforts lists the values of Profile.Effort. "on" is for models that have no levels.
func Efforts() []string {
	return []string{"none", "on", "minimal", "low", "medium", "high", "xhigh", "max"}
}

// Profile is a named configuration for reaching a model.
type Profile struct {
	Name     string   `json:"name"`
	Provider Provider `json:"provider"`
	// Model is the server's ID for the model, or the name of a local Model.
	Model string `json:"model"`
	// Prefer is the model that AutoModel takes when several are loaded.
	Prefer string `json:"prefer,omitempty"`
	URL    string `json:"url,omitempty"`
	// Via names the SSH host from which URL is reached. ViaMachine is where that name led when it was given.
	Via        string `json:"via,omitempty"`
	ViaMachine string `json:"via_machine,omitempty"`
	// KeyEnv names the environment variable that holds the key.
	KeyEnv string `json:"key_env,omitempty"`
	// KeyInVault says that the vault holds the key, under KeyName.
	KeyInVault bool `json:"key_in_vault,omitempty"`
	// Trusted is the user's assurance that a loopback server runs the model itself.
	Trusted bool `json:"trusted,omitempty"`
	// ContextSize is in tokens; zero means unknown.
	ContextSize int `json:"context_size,omitempty"`
	// Service is the preset that the profile was made from, and Region its region.
	Service string `json:"service,omitempty"`
	Region  string `json:"region,omitempty"`
	// Tool names a CLI profile's tool; Command is the command line of a custom one.
	Tool    string `json:"tool,omitempty"`
	Command string `json:"command,omitempty"`
	// Effort is the level of reasoning; empty leaves that to the model.
	Effort string `json:"effort,omitempty"`
	// Embeds marks a profile whose model makes vectors, and cannot chat.
	Embeds bool `json:"embeds,omitempty"`
	// Protocol is how the model asks for tools: ProtocolTools, ProtocolJSON, or empty to find out.
	Protocol string `json:"protocol,omitempty"`
	Tuning
	Limits
	Detected
	Added time.Time `json:"added"`
}

// The values of Profile.Protocol.
const (
	// ProtocolTools is the server's own tool calls.
	ProtocolTools = "tools"
	// ProtocolJSON is a JSON object in the reply's text.
	ProtocolJSON = "json"
)

// Detected is what requests have shown about a profile's model. It holds until the model or the server changes.
type Detected struct {
	// OpensThinking says that replies start inside an unannounced <think> tag.
	OpensThinking bool `json:"opens_thinking,omitempty"`
	// NoTools says that the model or its server takes no tools.
	NoTools bool `json:"no_tools,omitempty"`
}

func (p Profile) sameModel(other Profile) bool {
	return p.Provider == other.Provider && p.URL == other.URL && p.ViaMachine == other.ViaMachine && p.Model == other.Model
}

// Loopback reports whether the profile's server is on this computer.
func (p Profile) Loopback() bool { return p.Via == "" && p.SelfHosted() }

// SelfHosted reports whether the profile's server is on this computer, or on the SSH host that it goes through.
func (p Profile) SelfHosted() bool {
	u, err := url.Parse(p.URL)
	return err == nil && transport.Loopback(u.Hostname())
}

// Masked reports whether secrets are kept from this profile. A loopback address alone is not enough for an exemption,
// since it may be a proxy or a forwarded port.
func (p Profile) Masked() bool { return p.Provider != Local && (!p.Trusted || !p.Trustable()) }

// Leaves reports whether the profile's requests may leave this computer, masked or not.
func (p Profile) Leaves() bool { return p.Masked() || p.Via != "" }

// Location is "local", "cloud", or "on HOST" for a trusted server behind an SSH host.
func (p Profile) Location() string {
	switch {
	case p.Masked():
		return "cloud"
	case p.Via != "":
		return "on " + p.Via
	}
	return "local"
}

// WithModel returns the profile with another model of its server, and without the settings that suit only its own.
// An empty model changes nothing.
func (p Profile) WithModel(model string) Profile {
	if model == "" || model == p.Model {
		return p
	}
	p.Model = model
	p.Effort = ""
	p.Detected = Detected{}
	if p.Provider != Ollama { // there it is a size to ask for, and not the model's
		p.ContextSize = 0
	}
	return p
}

// Trustable reports whether the model can be on the user's own machine at all. A command-line tool may call any server,
// and Ollama passes a model with a cloud tag on to its own servers.
func (p Profile) Trustable() bool {
	_, tag, _ := strings.Cut(strings.ToLower(path.Base(strings.TrimSpace(p.Model))), ":")
	return p.Provider != CLI && p.SelfHosted() && !strings.HasSuffix(tag, "cloud")
}

// Check reports what keeps p from being stored. It repeats neither URL nor
// KeyEnv, where people paste keys by mistake.
func (p Profile) Check() error {
	if err := cmp.Or(CheckName(p.Name), p.Limits.Check(), p.checkTuning()); err != nil {
		return err
	}
	switch {
	case p.Model == "" && p.Provider != CLI || strings.ContainsFunc(p.Model+p.Prefer, unicode.IsControl):
		return errors.New("the profile needs a model's ID or name, on one line")
	case p.ContextSize != 0 && p.ContextSize < minContext:
		return fmt.Errorf("a context of %d tokens is too small; the least is %d", p.ContextSize, minContext)
	case p.Effort != "" && !slices.Contains(Efforts(), p.Effort):
		return fmt.Errorf("%q is no reasoning effort; choose one of %s", p.Effort, strings.Join(Efforts(), ", "))
	case p.Protocol != "" && p.Protocol != ProtocolTools && p.Protocol != ProtocolJSON:
		return fmt.Errorf("%q is no protocol; choose auto, tools or json", p.Protocol)
	case p.Protocol == ProtocolTools && p.Provider == CLI:
		return errors.New("a command-line tool takes no tool calls; choose the protocol auto or json")
	case p.Embeds && (p.Provider == CLI || p.Provider == Anthropic):
		return errors.New("this service makes no embeddings; choose another")
	case p.Via != "" && (p.Provider == Local || p.Provider == CLI):
		return errors.New("only a server is reached through a host")
	case p.Provider == Local:
		return nil
	case p.Provider == CLI:
		return p.checkTool()
	}
	return p.CheckAccess()
}

// CheckAccess is the part of Check that is about reaching a server.
func (p Profile) CheckAccess() error {
	switch {
	case p.KeyEnv != "" && !isVariable(p.KeyEnv):
		return errors.New("the key's variable must be the name of an environment variable, such as OPENAI_API_KEY, not the key itself")
	case strings.ContainsFunc(p.Via, unicode.IsControl):
		return errors.New("the SSH host must be a saved host, an alias of the ssh config or user@host:port, on one line")
	case strings.Trim(p.Region, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return errors.New("a region is written as us-east-1 is")
	}
	return checkURL(p.URL)
}

// KeyName is the name of the profile's key in the vault.
func (p Profile) KeyName() string { return "api-key/" + p.Name }

const (
	minContext = 512
	maxName    = 100
)

// CheckName reports why name cannot name a profile or a model.
func CheckName(name string) error {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }
	if name == "" || len(name) > maxName || name[0] == '-' || name != strings.TrimSpace(name) || strings.ContainsFunc(name, unprintable) {
		return fmt.Errorf("%q cannot be a name: use 1 to %d printable characters, with no dash in front and no space at either end",
			name, maxName)
	}
	return nil
}

func isVariable(name string) bool {
	const word = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
	return strings.Trim(name, word) == "" && !unicode.IsDigit(rune(name[0])) && !holdsSecret(name)
}

func holdsSecret(text string) bool {
	_, count := mask.Text(text)
	return count > 0
}

func checkURL(text string) error {
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return errors.New("the URL must start with http:// or https:// and name a host, as in http://localhost:11434/v1")
	case u.User != nil || holdsSecret(text) || u.Query().Has("key"):
		return errors.New("the URL holds credentials, which Hearth does not store; " +
			"keep the key in the vault (--ask-key) or in a variable (--key-env)")
	}
	return nil
}
