package decision

import (
	"fmt"
	"strconv"
	"strings"
)

// The lengths of strings in a bounded schema. llama.cpp refuses a grammar that repeats something 2,000 times or more.
const (
	summaryLength = 200
	purposeLength = 80
	commandLength = 999
	editLength    = 1999
	answerLength  = 1999
)

// Forms says which decisions a model may reply with.
type Forms struct {
	// Commands is the most commands in one decision. Changes also allows edits, and asking for confirmation.
	Commands int
	Changes  bool
	// Final allows an answer. Ready allows only the signal that the model has looked up enough.
	Final, Ready bool
	Web          bool
	// Tools names those that use_tool may call.
	Tools []string
	// Bounded gives every string a limit, so that a model that loops still closes its object.
	Bounded bool
}

// Schema is written as text because a grammar generates properties in their order. The summary comes first, so that a
// small model writes a sentence of reasoning before it picks its action.
func (f Forms) Schema() []byte {
	summary := text("summary", 1, summaryLength)
	var forms []string
	add := func(properties ...property) {
		forms = append(forms, object(append([]property{summary}, properties...)...))
	}
	if f.Commands > 0 {
		add(action(RunCommands), f.commands(1))
	}
	if f.Changes {
		edit := object(text("path", 1, 300), f.long("old", 0, editLength), f.long("new", 0, editLength))
		add(action(NeedsConfirmation), f.commands(1))
		add(action(NeedsConfirmation), list("edits", 1, 4, edit), f.commands(0))
	}
	if f.Final {
		add(action(Done, Blocked), f.long("answer", 1, answerLength))
	}
	if f.Ready {
		add(action(Done), choice("answer", Ready))
	}
	if f.Web {
		add(action(WebSearch), list("queries", 1, 3, text("", 1, 200).schema))
		add(action(WebExtract), text("url", 1, commandLength))
	}
	if len(f.Tools) > 0 {
		add(action(UseTool), choice("tool", f.Tools...), property{"arguments", `{"type":"object","additionalProperties":true}`})
	}
	if len(forms) == 1 {
		return []byte(forms[0])
	}
	return []byte(`{"type":"object","anyOf":[` + strings.Join(forms, ",") + `]}`)
}

type property struct{ name, schema string }

func (f Forms) commands(least int) property {
	return list("commands", least, f.Commands, object(f.long("command", 1, commandLength), text("purpose", 0, purposeLength)))
}

// long is like text, for a string whose length is limited only in a bounded schema.
func (f Forms) long(name string, least, most int) property {
	if f.Bounded {
		return text(name, least, most)
	}
	return property{name, fmt.Sprintf(`{"type":"string","minLength":%d}`, least)}
}

func action(actions ...Action) property { return choice("action", actions...) }

func choice[T ~string](name string, values ...T) property {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(string(value))
	}
	return property{name, `{"type":"string","enum":[` + strings.Join(quoted, ",") + `]}`}
}

func text(name string, least, most int) property {
	return property{name, fmt.Sprintf(`{"type":"string","minLength":%d,"maxLength":%d}`, least, most)}
}

func list(name string, least, most int, item string) property {
	return property{name, fmt.Sprintf(`{"type":"array","minItems":%d,"maxItems":%d,"items":%s}`, least, most, item)}
}

func object(properties ...property) string {
	var names, fields []string
	for _, p := range properties {
		names = append(names, fmt.Sprintf("%q", p.name))
		fields = append(fields, fmt.Sprintf("%q:%s", p.name, p.schema))
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(fields, ","), strings.Join(names, ","))
}
