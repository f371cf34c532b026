package config

// Setting describes one key of config.toml and points at its field. The file,
// -o and the settings screen all check a value through it.
type Setting struct {
	Key   string // section.name
	Label string
	Help  string
	Value Value
}

const customHelp = "Text, background, cursor, the 16 colours of the palette, and optionally the selection. An import fills it."

// Settings lists the settings of c, in the order that the screen shows them.
func (c *Config) Settings() []Setting {
	return []Setting{
		{"font.family", "Font", "Empty means JetBrains Mono where installed, else DejaVu Sans Mono.", Text{&c.Font.Family}},
		{"font.size", "Font size", "In points.", Number{&c.Font.Size, 4, 72}},
		{"font.line_height", "Line height", "A multiple of the font's own line height.", Number{&c.Font.LineHeight, 0.8, 2}},
		{"font.ligatures", "Ligatures", "Joins signs such as -> and != in the terminal, if the font can.", Switch{&c.Font.Ligatures}},
		{"font.features", "Font features", "OpenType features with spaces between, such as ss01 zero -liga cv02=3.", FeatureList{&c.Font.Features}},

		{"appearance.theme", "Theme", "Which variant of the colour scheme shows. system follows the desktop.",
			Choice{&c.Appearance.Theme, []string{"dark", "light", "system"}}},
		{"appearance.scheme", "Colour scheme", "The colours of the terminal and of the window.", SchemeName{Field: &c.Appearance.Scheme}},
		{"appearance.light_scheme", "Scheme for light", "Takes the place of the colour scheme while the theme is light.",
			SchemeName{Field: &c.Appearance.LightScheme, Optional: true}},
		{"appearance.opacity", "Opacity", "Below 1, the desktop shows through. It needs a compositor.",
			Number{&c.Appearance.Opacity, 0.3, 1}},
		{"appearance.cursor", "Cursor shape", "Programs can ask for another.", Choice{&c.Appearance.Cursor, []string{"block", "bar", "underline"}}},
		{"appearance.cursor_blink", "Blinking cursor", "It stops after 10 idle seconds.", Switch{&c.Appearance.CursorBlink}},

		{"colors.foreground", "Text colour", "#rrggbb; empty takes the scheme's.", ColorList{&c.Colors.Foreground, 1}},
		{"colors.background", "Background colour", "#rrggbb; empty takes the scheme's.", ColorList{&c.Colors.Background, 1}},
		{"colors.cursor", "Cursor colour", "#rrggbb; empty takes the scheme's.", ColorList{&c.Colors.Cursor, 1}},
		{"colors.selection", "Selection colour", "#rrggbb; empty takes the scheme's.", ColorList{&c.Colors.Selection, 1}},
		{"colors.palette", "Palette", "Up to 16 colours, from black to bright white, with spaces between.", ColorList{&c.Colors.Palette, 16}},
		{"custom_scheme.dark", "Custom scheme, dark", customHelp, SchemeColors{&c.CustomScheme.Dark}},
		{"custom_scheme.light", "Custom scheme, light", customHelp, SchemeColors{&c.CustomScheme.Light}},

		{"terminal.shell", "Shell", "The program of new panes, with its arguments. Empty means your usual shell.",
			Program{Text{&c.Terminal.Shell}, true}},
		{"terminal.shell_integration", "Shell integration", "Prompt marks and the agent line in new bash, zsh, fish and PowerShell panes.", Switch{&c.Terminal.ShellIntegration}},
		{"terminal.scrollback", "Scrollback", "Lines that each pane keeps.", Count{&c.Terminal.Scrollback, 0, 1_000_000}},
		{"terminal.padding_x", "Padding at the sides", "Pixels left and right of the text.", Count{&c.Terminal.PaddingX, 0, 200}},
		{"terminal.padding_y", "Padding above and below", "Pixels above and below the text.", Count{&c.Terminal.PaddingY, 0, 200}},
		{"terminal.picture_memory_mb", "Memory for pictures", "Megabytes in each pane; 0 shows none.", Count{&c.Terminal.PictureMemory, 0, 4096}},
		{"terminal.bell", "Bell", "visual flashes the pane; notify also tells the desktop when you are away.", Choice{&c.Terminal.Bell, []string{"visual", "notify", "off"}}},
		{"terminal.copy_on_select", "Copy on select", "Selected text also goes to the clipboard.", Switch{&c.Terminal.CopyOnSelect}},
		{"terminal.option_as_meta", "Option as Meta", "On a Mac, Option with a character key is a chord for the program, and types no character.", Switch{&c.Terminal.OptionAsMeta}},
		{"terminal.paste_protection", "Paste protection", "Ask before pasting lines that would run at once, or over 5 KiB.", Switch{&c.Terminal.PasteProtection}},
		{"terminal.clipboard", "Clipboard for programs", "What programs may do through OSC 52.", Choice{&c.Terminal.Clipboard, []string{"write", "read-write", "off"}}},
		{"terminal.screen_reports", "Screen reports", "Lets programs read the screen (DECRQCRA) and resize the grid, as test suites need.", Switch{&c.Terminal.ScreenReports}},
		{"terminal.pin_command", "Keep the command in sight", "Show it over the first row of a long output.",
			Switch{&c.Terminal.PinCommand}},
		{"terminal.agent_hint", "Offer the agent", "Show a hint beside a command that has failed.", Switch{&c.Terminal.AgentHint}},
		{"terminal.long_command_seconds", "Notice of long commands", "Seconds after which a command that ends out of sight is announced; 0 is never.", Count{&c.Terminal.LongCommand, 0, 86400}},

		{"window.restore_layout", "Restore layout", "Open the last windows, tabs, splits and folders at start.", Switch{&c.Window.RestoreLayout}},
		{"window.restore_scrollback", "Restore scrollback", "Also keep what the panes showed, with recognised secrets masked.",
			Switch{&c.Window.RestoreScrollback}},
		{"window.confirm_close", "Confirm closing", "Ask before closing a pane in which a program runs.", Switch{&c.Window.ConfirmClose}},
		{"window.dim_inactive", "Dim inactive splits", "Fade the panes of a tab that do not get your keys.", Switch{&c.Window.DimInactive}},

		{"history.enabled", "Keep a command history", "Lines with a secret or a leading space are left out.", Switch{&c.History.Enabled}},
		{"history.max_commands", "Size of the history", "Past this many commands, the oldest go.",
			Count{&c.History.MaxCommands, 1, 100_000}},

		{"agent.name", "Command name", "The word that starts a run in new panes, also with -ask and -plan. Empty leaves every line to the shell.", Word{&c.Agent.Name}},
		{"agent.ignore_case", "Any letter case", "The command name counts however it is capitalised.", Switch{&c.Agent.IgnoreCase}},
		{"agent.target", "Show runs in", "The panel of the terminal, or a new chat in Agent mode that works there.", Choice{&c.Agent.Target, []string{"terminal", "chat"}}},
		{"agent.run_dialog", "Run dialog", "Show the profile and the approval mode before each run starts.", Switch{&c.Agent.RunDialog}},
		{"agent.history", "Prompt history", "Goals that Tab offers after the command name; 0 keeps none.", Count{&c.Agent.History, 0, 100}},
		{"agent.last_command", "Send the last command", "The model gets the pane's last command, its status and its output.", Switch{&c.Agent.LastCommand}},
		{"agent.mirror_answer", "Answer in the terminal", "Also show the answer above the prompt.", Switch{&c.Agent.MirrorAnswer}},
		{"agent.live_shell", "Live shell", "The agent types its commands into the pane, where there is no sandbox.", Switch{&c.Agent.LiveShell}},
		{"agent.max_turns", "Turns", "Turns in a run before you are asked for more. With 0, the limit suits the model.", Count{&c.Agent.MaxTurns, 0, 1000}},
		{"agent.command_seconds", "Time limit", "Seconds after which one of the agent's commands is stopped.", Count{&c.Agent.CommandSeconds, 1, 86400}},
		{"agent.mode", "Approval", "What the agent may do without asking.", Choice{&c.Agent.Mode, []string{"read-only", "confirm-changes", "confirm-each", "full-access"}}},
		{"agent.options", "Solution options", "When a run in the window first offers ways to proceed; automatic costs one more request.", Choice{&c.Agent.Options, []string{"automatic", "always", "never"}}},
		{"agent.sudo_cache", "Keep a sudo password", "In memory only: for one step, for the run, or until Hearth ends.", Choice{&c.Agent.SudoCache, []string{"step", "run", "session"}}},

		{"agent_panel.place", "Place", "Under its terminal, or docked at a side of the window.", Choice{&c.AgentPanel.Place, []string{"bottom", "left", "right"}}},
		{"agent_panel.design", "Design", "compact shows a line of steps and the questions, and the rest on request.", Choice{&c.AgentPanel.Design, []string{"classic", "compact"}}},
		{"agent_panel.keep_collapsed", "Keep collapsed", "Show only a status bar until you open it, or sudo needs a password.", Switch{&c.AgentPanel.KeepCollapsed}},
		{"agent_panel.expand_all", "Expand all", "Show every row's output, diff and reasoning.", Switch{&c.AgentPanel.ExpandAll}},
		{"agent_panel.debug_rows", "Debug rows", "Show each reply as the model wrote it, and each request to repair one.", Switch{&c.AgentPanel.DebugRows}},
		{"agent_panel.notify", "Notifications", "Tell of a question or an answer that comes while you are elsewhere.", Switch{&c.AgentPanel.Notify}},
		{"agent_panel.font_size", "Panel font size", "The size of the panel's text.", Count{&c.AgentPanel.FontSize, 10, 24}},
		{"agent_panel.height_percent", "Panel height", "Percent of the pane; 0 starts low and grows for a question or an answer.", Count{&c.AgentPanel.HeightPercent, 0, 100}},
		{"agent_panel.width", "Panel width", "When it is docked at a side.", Count{&c.AgentPanel.Width, 280, 1200}},

		{"chat.place", "Open chats", "In a tab, or beside the terminal.", Choice{&c.Chat.Place, []string{"tab", "side"}}},
		{"chat.preview", "Preview before sending", "When a request about terminal text, or from the editor, is shown first: always, only for a cloud, or never.", Choice{&c.Chat.Preview, []string{"always", "cloud", "never"}}},
		{"chat.code_buttons", "Buttons on code", "Besides Copy and Save: Insert, Run and Write; only Insert; or none.", Choice{&c.Chat.CodeButtons, []string{"all", "insert", "off"}}},
		{"chat.language", "Language of answers", "For new chats. Empty follows the question.", Text{&c.Chat.Language}},
		{"chat.font_size", "Chat font size", "In pixels at the usual scale.", Number{&c.Chat.FontSize, 9, 32}},

		{"skills.enabled", "Use skills", "Off sends none, whatever their own switches say.", Switch{&c.Skills.Enabled}},
		{"skills.only_matching", "Send only matching skills", "The two that match best, and the host's own. Off sends all that are on.", Switch{&c.Skills.OnlyMatching}},
		{"memory.enabled", "Use the memory", "Rules and reference files go with chats and runs.", Switch{&c.Memory.Enabled}},
		{"memory.budget_tokens", "Budget for rules", "In tokens. It is filled with whole rules, the host's own first.", Count{&c.Memory.BudgetTokens, 500, 4000}},
		{"memory.suggest", "Suggest rules", "Offers to keep what you say in a chat with always, never or from now on.", Switch{&c.Memory.Suggest}},

		{"journal.max_mb", "Size of a journal", "In megabytes. Past it, the oldest part goes.", Count{&c.Journal.MaxMB, 1, 200}},
		{"journal.total_mb", "Size of all journals", "In megabytes. Past it, no new one starts.", Count{&c.Journal.TotalMB, 1, 100_000}},

		{"web.enabled", "Search the web", "Chats and runs may send masked queries to the provider, and read pages. A profile's own web access comes first.", Switch{&c.Web.Enabled}},
		{"web.every_run", "In every agent run", "Otherwise only for a goal with a URL, or a word such as latest, docs or search.", Switch{&c.Web.EveryRun}},
		{"web.provider", "Search provider", "Mwmbl and DuckDuckGo need no account.", Choice{&c.Web.Provider, []string{"mwmbl", "duckduckgo", "tavily", "brave", "searxng", WebMCPTavily, WebMCPBrightData, WebMCPPlugin}}},
		{"web.searxng_url", "SearXNG address", "An instance that allows JSON output.", Text{&c.Web.SearXNG}},
		{"web.lmstudio_profile", "LM Studio profile", "Its model works the MCP server. Empty takes the first such profile.", Text{&c.Web.Profile}},
		{"web.lmstudio_plugin", "LM Studio plugin", "The ID of an MCP server there, such as mcp/brave-search or mcp/searxng.", Text{&c.Web.Plugin}},

		{"swarm.parallel", "Hosts at once", "How many hosts of a swarm are connected at a time.", Count{&c.Swarm.Parallel, 1, 500}},
		{"swarm.local_requests", "Requests to a local model", "How many of a swarm's agents may ask a model on this computer at a time.", Count{&c.Swarm.LocalRequests, 1, 64}},

		{"snippets.font_size", "Editor font size", "Of every code editor, in pixels at the usual scale.", Count{&c.Snippets.FontSize, 9, 32}},
		{"snippets.language", "Language of comments", "For what a model writes in the editor, and the usual one to translate into.", Text{&c.Snippets.Language}},
		{"snippets.alternatives", "Alternatives", "How many other solutions the editor asks for.", Count{&c.Snippets.Alternatives, 1, 5}},

		{"models.llama_server", "llama-server", "The program that runs local models. Empty looks on PATH, then takes the one that Hearth installs.",
			Program{Text: Text{&c.Models.LlamaServer}}},
		{"models.context_size", "Context size", "The most tokens that a local model keeps in mind. More needs more memory.", Count{&c.Models.ContextSize, 2048, 1 << 20}},
		{"models.idle_minutes", "Idle sleep", "Minutes without a request after which a local model frees its memory; 0 is never.", Count{&c.Models.IdleMinutes, 0, 10080}},
		{"models.backend", "Backend", "The build of llama-server that Hearth installs. cpu also keeps any other off the GPU.", Choice{&c.Models.Backend, []string{"auto", "cpu", "vulkan"}}},
		{"models.runtime_updates", "Runtime updates", "Whether Hearth looks for a newer llama-server, once a day, and installs it.", Choice{&c.Models.RuntimeUpdates, []string{"off", "notify", "automatic"}}},
		{"models.runtime_releases", "Runtime mirror", "A URL that lists llama.cpp's releases as GitHub's API does. Empty means GitHub.", Text{&c.Models.RuntimeReleases}},
		{"models.mlx_server", "mlx_lm.server", "The program that runs MLX models on Apple Silicon. Empty looks on PATH.",
			Program{Text: Text{&c.Models.MLXServer}}},
		{"models.timeout_minutes", "Request timeout", "Minutes after which a request to a model is given up; 0 is never. A profile can set its own.", Count{&c.Models.TimeoutMinutes, 0, 1440}},
		{"models.prevent_sleep", "Stay awake", "Keep the computer from sleeping while a model answers.", Switch{&c.Models.PreventSleep}},
		{"models.scan_hosts", "Where to look for servers", "Names, name:port pairs or URLs that the profile wizard scans, with commas between.", Text{&c.Models.ScanHosts}},

		{"privacy.offline", "Offline", "No prompt, download or search leaves this computer. SSH is not affected.", Switch{&c.Privacy.Offline}},
		{"privacy.mask_pattern", "Also mask", "A regular expression, such as CUST-[0-9]+, for secrets of your own.", Pattern{&c.Privacy.MaskPattern}},
		{"privacy.ledger_days", "Keep the ledger", "Days for which the ledger lists what left this computer.", Count{&c.Privacy.LedgerDays, 1, 3650}},
		{"privacy.ledger_text_hours", "Keep what was sent", "Hours for which the ledger keeps the masked text; 0 keeps none.", Count{&c.Privacy.LedgerTextHours, 0, 720}},
	}
}
