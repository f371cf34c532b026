// Package preset adds the format hints that a family of models needs.
package preset

import (
	"slices"
	"strings"

	"hearth/inference"
)

type family struct {
	name string
	// marks are parts of a model's name, in lower case.
	marks []string
	hint  string
	// noSystem families were not trained on a system message.
	noSystem bool
}

// families are tried in order: DeepSeek's distilled models name Qwen or Llama too.
var families = []family{
	{"deepseek", []string{"deepseek"}, "Keep your reasoning out of the answer, and answer in the language of the question.", false},
	{"gpt-oss", []string{"gpt-oss"}, "Put the whole answer in your final message. Call no tools, and use a table only when one is asked for.", false},
	{"qwen", []string{"qwen", "qwq"}, "Answer in the language of the question, and write no <think> or <tool_call> tags in the answer.", false},
	{"gemma", []string{"gemma"}, "Start with the answer, and end without an offer of more help.", true},
	{"mistral", []string{"mistral", "mixtral", "ministral", "codestral", "devstral", "magistral"}, "Do not escape underscores or other characters for Markdown inside code, paths or JSON.", false},
	{"phi", []string{"phi-", "phi3", "phi4"}, "Stop when the question is answered; add no further questions or exercises.", false},
	{"llama", []string{"llama-", "llama2", "llama3", "llama4", "codellama"}, "Start with the answer, with no preamble, and write no function calls.", false},
}

// Apply returns messages with the hints of a preset, which may be empty or "auto"
// to go by the model's name. A format that the prompt asks for still rules.
func Apply(preset, model string, messages []inference.Message) []inference.Message {
	model = strings.ToLower(model)
	i := slices.IndexFunc(families, func(f family) bool {
		if preset != "" && preset != "auto" {
			return f.name == preset
		}
		return slices.ContainsFunc(f.marks, func(mark string) bool { return strings.Contains(model, mark) })
	})
	if i < 0 || len(messages) == 0 {
		return messages
	}
	system := families[i].hint
	if messages[0].Role == inference.System {
		system, messages = messages[0].Text()+"\n\nWithin the rules above: "+system, messages[1:]
	}
	if families[i].noSystem && len(messages) > 0 && messages[0].Role == inference.User {
		return slices.Concat([]inference.Message{inference.TextMessage(inference.User, system+"\n\n"+messages[0].Text())}, messages[1:])
	}
	return slices.Concat([]inference.Message{inference.TextMessage(inference.System, system)}, messages)
}
