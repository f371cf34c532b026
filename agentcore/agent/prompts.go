package agent

import (
	_ "embed" // the system prompts

	"hearth/agentcore/conversation"
	"hearth/agentcore/internal/powershell"
	"hearth/agentcore/protocol"
	"hearth/agentcore/web"
)

// The system prompts. They never change, so they stay in a server's prompt cache.
var (
	//go:embed prompts/tools.txt
	toolsPrompt string
	//go:embed prompts/blocks.txt
	blocksPrompt string
	//go:embed prompts/decisions.txt
	decisionsPrompt string
	//go:embed prompts/ask.txt
	askPrompt string
	//go:embed prompts/plan.txt
	planPrompt string
	//go:embed prompts/web.txt
	lookupPrompt string
)

const webForms = `You may also use the web, for what this machine cannot tell you, in up to 3 turns:
{"summary":"…","action":"web_search","queries":["a few words, and nothing private"]}
{"summary":"…","action":"web_extract","url":"an address from the goal or from a result"}
`

// promptForShell fits a system prompt to the place's shell.
func (r *run) promptForShell(prompt string) string {
	if r.place.UsesPowerShell() {
		return powershell.Reword(prompt) + powershell.Rule
	}
	return prompt
}

// describeTools describes the tools that neither the system prompt nor the server's tool list covers.
func (r *run) describeTools() {
	forms, tools := "", ""
	switch {
	case r.model.writesBlocks():
		tools = protocol.Blocks{}.Describe(r.offeredTools())
	case !r.model.native:
		forms, tools = webForms, protocol.Decisions{}.Describe(r.offeredTools())
	}
	if r.tools.web.Browser != nil {
		r.remind(conversation.Part{Note: forms + web.Hint, Keep: "web"})
	}
	if tools != "" {
		r.remind(conversation.Part{Note: tools, Keep: "tools"})
	}
}

// howToConfirm says how a model asks that the user confirm a command. native says that it called the tool through its server.
func (r *run) howToConfirm(native bool) string {
	switch {
	case native:
		return `with "confirm"`
	case r.model.writesBlocks():
		return "in a block that starts with ```bash confirm"
	}
	return `under "needs_confirmation"`
}
