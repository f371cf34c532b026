package action

import "strings"

// Keywords returns the words, besides its label, by which the palette finds the action.
func (a *Action) Keywords() string {
	return strings.ReplaceAll(a.ID, "_", " ") + " " + KeywordsByID[a.ID]
}

// KeywordsByID has the words that people use for an action, where neither its label nor its ID has them.
var KeywordsByID = map[string]string{
	"agent_allow_once": "approve accept",
	"agent_decline":    "reject deny",
	"agent_stop":       "cancel abort interrupt",
	"agent_undo":       "revert rollback",
	"agent_workflow":   "workflows script playbook ansible",
	"ai_manager":       "llm models profiles roles quota cost tokens",
	"approvals":        "permissions allowlist",
	"broadcast":        "synchronize multi input",
	"choose_font":      "typeface family",
	"choose_scheme":    "colors colours themes palette",
	"copy_mode":        "vim select keyboard",
	"edit_config":      "configuration file reload",
	"files":            "sftp scp upload download transfer explorer",
	"find":             "search scrollback",
	"font_larger":      "zoom in bigger increase text size",
	"font_smaller":     "zoom out decrease text size",
	"hints":            "url quick select",
	"host_sessions":    "attach reattach tmux",
	"hosts":            "ssh server remote login bookmark",
	"import_looks":     "colors themes migrate",
	"install_key":      "ssh-copy-id keygen authorized_keys",
	"jobs":             "cron timer recurring",
	"journal_start":    "record log session",
	"knowledge":        "rag embeddings documents pdf notes",
	"ledger":           "audit log masking redact secrets sent cloud",
	"manual":           "help documentation docs guide tutorial getting started about version",
	"mcp_servers":      "plugins extensions",
	"memory":           "remember instructions agents.md",
	"model_setup":      "download install llama gguf hugging face llm",
	"new_tunnel":       "port forward socks proxy",
	"offline":          "airplane air gap network internet",
	"profile_wizard":   "ollama lm studio vllm openai chatgpt anthropic claude gemini openrouter api key provider",
	"quit_all":         "exit",
	"settings":         "preferences options configure shortcuts keybindings opacity transparency cursor default shell",
	"snippets":         "macros aliases saved commands workflows",
	"split_down":       "horizontal pane",
	"split_right":      "vertical pane",
	"swarm":            "fleet parallel cluster bulk",
	"toggle_durable":   "mosh persistent tmux",
	"toggle_theme":     "mode night",
	"tunnels":          "forwarding socks proxy",
	"web_search":       "internet brave searxng tavily",
	"zoom_pane":        "maximize maximise",
}
