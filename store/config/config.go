package config

// Config is every setting. It is a value: a reload makes a new one.
// Each field has a row in Settings, which holds its limits and its help.
type Config struct {
	Font         Font         `toml:"font"`
	Appearance   Appearance   `toml:"appearance"`
	Colors       Colors       `toml:"colors"`
	CustomScheme CustomScheme `toml:"custom_scheme"`
	Terminal     Terminal     `toml:"terminal"`
	Window       Window       `toml:"window"`
	History      History      `toml:"history"`
	Agent        Agent        `toml:"agent"`
	AgentPanel   AgentPanel   `toml:"agent_panel"`
	Chat         Chat         `toml:"chat"`
	Skills       Skills       `toml:"skills"`
	Memory       Memory       `toml:"memory"`
	Journal      Journal      `toml:"journal"`
	Swarm        Swarm        `toml:"swarm"`
	Web          Web          `toml:"web"`
	Snippets     Snippets     `toml:"snippets"`
	Models       Models       `toml:"models"`
	Privacy      Privacy      `toml:"privacy"`
	// Keys replaces the shortcuts of the actions that it names.
	Keys map[string]Shortcuts `toml:"keys"`
}

// Shortcuts is a space-separated list of key chords; empty unbinds.
type Shortcuts string

// Font is the [font] section.
type Font struct {
	Family     string  `toml:"family"`
	Size       float64 `toml:"size"`
	LineHeight float64 `toml:"line_height"`
	Ligatures  bool    `toml:"ligatures"`
	Features   string  `toml:"features"`
}

// Appearance is the [appearance] section.
type Appearance struct {
	Theme       string  `toml:"theme"`
	Scheme      string  `toml:"scheme"`
	LightScheme string  `toml:"light_scheme"`
	Opacity     float64 `toml:"opacity"`
	Cursor      string  `toml:"cursor"`
	CursorBlink bool    `toml:"cursor_blink"`
}

// Colors is the [colors] section: what is set overrides the scheme.
type Colors struct {
	Foreground string `toml:"foreground"`
	Background string `toml:"background"`
	Cursor     string `toml:"cursor"`
	Selection  string `toml:"selection"`
	Palette    string `toml:"palette"`
}

// CustomScheme is the [custom_scheme] section: the colours of the scheme "custom".
type CustomScheme struct {
	Dark  string `toml:"dark"`
	Light string `toml:"light"`
}

// Terminal is the [terminal] section.
type Terminal struct {
	Shell            string `toml:"shell"`
	ShellIntegration bool   `toml:"shell_integration"`
	Scrollback       int    `toml:"scrollback"`
	Bell             string `toml:"bell"`
	CopyOnSelect     bool   `toml:"copy_on_select"`
	OptionAsMeta     bool   `toml:"option_as_meta"`
	PasteProtection  bool   `toml:"paste_protection"`
	Clipboard        string `toml:"clipboard"`
	ScreenReports    bool   `toml:"screen_reports"`
	PictureMemory    int    `toml:"picture_memory_mb"`
	PaddingX         int    `toml:"padding_x"`
	PaddingY         int    `toml:"padding_y"`
	PinCommand       bool   `toml:"pin_command"`
	AgentHint        bool   `toml:"agent_hint"`
	LongCommand      int    `toml:"long_command_seconds"`
}

// Window is the [window] section.
type Window struct {
	RestoreLayout     bool `toml:"restore_layout"`
	RestoreScrollback bool `toml:"restore_scrollback"`
	ConfirmClose      bool `toml:"confirm_close"`
	DimInactive       bool `toml:"dim_inactive"`
}

// History is the [history] section.
type History struct {
	Enabled     bool `toml:"enabled"`
	MaxCommands int  `toml:"max_commands"`
}

// Agent is the [agent] section.
type Agent struct {
	MaxTurns       int    `toml:"max_turns"`
	CommandSeconds int    `toml:"command_seconds"`
	Mode           string `toml:"mode"`
	Options        string `toml:"options"`
	SudoCache      string `toml:"sudo_cache"`
	Name           string `toml:"name"`
	IgnoreCase     bool   `toml:"ignore_case"`
	RunDialog      bool   `toml:"run_dialog"`
	History        int    `toml:"history"`
	LastCommand    bool   `toml:"last_command"`
	MirrorAnswer   bool   `toml:"mirror_answer"`
	LiveShell      bool   `toml:"live_shell"`
	Target         string `toml:"target"`
}

// AgentPanel is the [agent_panel] section.
type AgentPanel struct {
	Place         string `toml:"place"`
	Design        string `toml:"design"`
	KeepCollapsed bool   `toml:"keep_collapsed"`
	ExpandAll     bool   `toml:"expand_all"`
	Notify        bool   `toml:"notify"`
	FontSize      int    `toml:"font_size"`
	HeightPercent int    `toml:"height_percent"`
	Width         int    `toml:"width"`
	DebugRows     bool   `toml:"debug_rows"`
}

// Chat is the [chat] section.
type Chat struct {
	Place       string  `toml:"place"`
	Preview     string  `toml:"preview"`
	CodeButtons string  `toml:"code_buttons"`
	Language    string  `toml:"language"`
	FontSize    float64 `toml:"font_size"`
}

// Skills is the [skills] section.
type Skills struct {
	Enabled      bool `toml:"enabled"`
	OnlyMatching bool `toml:"only_matching"`
}

// Journal is the [journal] section.
type Journal struct {
	MaxMB   int `toml:"max_mb"`
	TotalMB int `toml:"total_mb"`
}

// Memory is the [memory] section.
type Memory struct {
	Enabled      bool `toml:"enabled"`
	BudgetTokens int  `toml:"budget_tokens"`
	Suggest      bool `toml:"suggest"`
}

// Swarm is the [swarm] section.
type Swarm struct {
	Parallel      int `toml:"parallel"`
	LocalRequests int `toml:"local_requests"`
}

// Web is the [web] section.
type Web struct {
	Enabled  bool   `toml:"enabled"`
	EveryRun bool   `toml:"every_run"`
	Provider string `toml:"provider"`
	SearXNG  string `toml:"searxng_url"`
	Profile  string `toml:"lmstudio_profile"`
	Plugin   string `toml:"lmstudio_plugin"`
}

// The search providers that are MCP servers behind LM Studio.
const (
	WebMCPTavily     = "lmstudio-tavily"
	WebMCPBrightData = "lmstudio-brightdata"
	WebMCPPlugin     = "lmstudio-plugin"
)

// Snippets is the [snippets] section.
type Snippets struct {
	FontSize     int    `toml:"font_size"`
	Language     string `toml:"language"`
	Alternatives int    `toml:"alternatives"`
}

// Models is the [models] section.
type Models struct {
	LlamaServer    string `toml:"llama_server"`
	ContextSize    int    `toml:"context_size"`
	TimeoutMinutes int    `toml:"timeout_minutes"`
	PreventSleep   bool   `toml:"prevent_sleep"`
	ScanHosts      string `toml:"scan_hosts"`

	MLXServer       string `toml:"mlx_server"`
	IdleMinutes     int    `toml:"idle_minutes"`
	Backend         string `toml:"backend"`
	RuntimeUpdates  string `toml:"runtime_updates"`
	RuntimeReleases string `toml:"runtime_releases"`
}

// Privacy is the [privacy] section.
type Privacy struct {
	Offline         bool   `toml:"offline"`
	LedgerDays      int    `toml:"ledger_days"`
	LedgerTextHours int    `toml:"ledger_text_hours"`
	MaskPattern     string `toml:"mask_pattern"`
}

// Default is the configuration without a config.toml.
func Default() Config {
	return Config{
		Font:       Font{Size: 10, LineHeight: 1, Ligatures: true},
		Appearance: Appearance{Theme: "dark", Scheme: "hearth", Opacity: 1, Cursor: "block"},
		Terminal: Terminal{
			ShellIntegration: true,
			Scrollback:       10000,
			Bell:             "visual",
			PasteProtection:  true,
			Clipboard:        "write",
			PinCommand:       true,
			AgentHint:        true,
			LongCommand:      30,
			PictureMemory:    256,
			PaddingX:         12,
			PaddingY:         8,
		},
		Window: Window{RestoreLayout: true, RestoreScrollback: true, ConfirmClose: true, DimInactive: true},
		Agent: Agent{
			Name:           "agent",
			Target:         "terminal",
			History:        20,
			LastCommand:    true,
			CommandSeconds: 900,
			Mode:           "confirm-changes",
			Options:        "automatic",
			SudoCache:      "run",
		},
		Models: Models{
			ContextSize:    16384,
			IdleMinutes:    10,
			Backend:        "auto",
			RuntimeUpdates: "off",
			PreventSleep:   true,
			ScanHosts:      "localhost",
		},
		Privacy: Privacy{LedgerDays: 90, LedgerTextHours: 24},

		History:    History{Enabled: true, MaxCommands: 10_000},
		Web:        Web{Provider: "mwmbl"},
		Skills:     Skills{Enabled: true, OnlyMatching: true},
		Memory:     Memory{Enabled: true, BudgetTokens: 1500},
		Journal:    Journal{MaxMB: 20, TotalMB: 1000},
		Swarm:      Swarm{Parallel: 16, LocalRequests: 2},
		Snippets:   Snippets{FontSize: 13, Alternatives: 3},
		Chat:       Chat{Place: "tab", Preview: "always", CodeButtons: "all", FontSize: 14},
		AgentPanel: AgentPanel{Place: "bottom", Design: "classic", Notify: true, FontSize: 13, Width: 420},
	}
}
