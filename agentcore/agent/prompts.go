package agent

import (
	_ "embed" // the system prompts

	"hearth/agentcore/conversation"
	"hearth/agentcore/internal/powershell"
	"hearth/agentcore/protocol"
	"hearth/agentcore/web"
)

// The system prompts. They never change, so that a server's cache holds them.
var (
	//go:embed prompts/tools.txt
	toolsPrompt string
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

// inDialect fits a system prompt to the place's shell.
func (r *run) inDialect(prompt string) string {
	if r.place.UsesPowerShell() {
		return powershell.Reword(prompt) + powershell.Rule
	}
	return prompt
}

// describeTools tells the model what its system prompt and its server do not.
func (r *run) describeTools() {
	if r.tools.web.Browser != nil {
		note := web.Hint
		if !r.model.native {
			note = webForms + note
		}
		r.remind(conversation.Part{Note: note, Keep: "web"})
	}
	if note := (protocol.Decisions{}).Describe(r.offeredTools()); note != "" && !r.model.native {
		r.remind(conversation.Part{Note: note, Keep: "tools"})
	}
}
