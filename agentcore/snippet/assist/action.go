package assist

import "hearth/inference"

// Action is something that a model can do with a text. Its value is the word on the command line.
type Action string

// The actions.
const (
	Complete     Action = "complete"
	Review       Action = "review"
	Change       Action = "change" // as the instruction or a review's findings say
	Secure       Action = "secure"
	Alternatives Action = "alternatives"
	Describe     Action = "describe"
	Correct      Action = "correct"
	Translate    Action = "translate"
	Diagram      Action = "diagram"
	Art          Action = "art"
)

// Actions lists them in the order that they are shown.
func Actions() []Action {
	return []Action{Complete, Review, Change, Secure, Alternatives, Describe, Correct, Translate, Diagram, Art}
}

// DiagramKinds lists what Diagram can draw, the usual one first.
func DiagramKinds() []string { return []string{"flowchart", "sequence", "state", "class", "er"} }

type recipe struct {
	label string
	// task is the instruction for the model.
	task string
	role inference.Use
}

const (
	whole     = " Reply with all of the changed text in one fenced block. Leave no line out, and keep every other line exactly as it is."
	proseOnly = " In code, that is only the comments and the messages for people: commands, names and paths stay."
)

func (a Action) recipe() recipe {
	switch coding, text := inference.ForCoding, inference.ForText; a {
	case Complete:
		return recipe{
			"Complete",
			"Write the code that belongs at " + cursor + ". Reply with only that new code, in one fenced block.",
			coding,
		}
	case Review:
		return recipe{"Review", "Review the code for bugs, missing error handling and unsafe habits. " +
			"Reply with a numbered list of at most 8 findings, " +
			"the worst first. Each is one line that names the problem and its fix. Write no code blocks. " +
			"If nothing is wrong, say so without a list.", coding}
	case Change:
		return recipe{"Change", "Change the text as the user says below." + whole, coding}
	case Secure:
		return recipe{"Fix security problems", "Fix the security problems of the code, " +
			"such as unquoted or unchecked input, injection, unsafe temporary files, " +
			"loose permissions, and secrets that should come from the environment. First name each fix in one line." + whole,
			inference.ForSecurity}
	case Alternatives:
		return recipe{
			"Alternatives",
			"Write other ways to do the same. For each, write one line on how it differs, and then its complete code in one fenced block.",
			coding,
		}
	case Describe:
		return recipe{
			"Describe",
			"Describe in at most three plain sentences what the code does and what it needs. Write no list and no code.",
			text,
		}
	case Correct:
		return recipe{"Correct the wording", "Correct the spelling and grammar of the text." + proseOnly + whole, text}
	case Translate:
		return recipe{"Translate", "Translate the text." + proseOnly + whole, text}
	case Diagram:
		return recipe{
			"Diagram",
			"Draw the code as one Mermaid diagram, with short labels in double quotes. Reply with only a fenced mermaid block.",
			coding,
		}
	case Art:
		return recipe{
			"ASCII art",
			"Draw a picture in plain ASCII characters, at most 72 wide and 20 high. Reply with only the picture, in one fenced block.",
			text,
		}
	}
	return recipe{}
}

// Label names the action for people.
func (a Action) Label() string { return a.recipe().label }

func diagramStart(kind string) string {
	return map[string]string{
		"flowchart": "flowchart TD",
		"sequence":  "sequenceDiagram",
		"state":     "stateDiagram-v2",
		"class":     "classDiagram",
		"er":        "erDiagram",
	}[kind]
}

// commentMark returns the start of a line comment in a language, or "" if it has no line comments.
func commentMark(language string) string {
	switch language {
	case "", "text", "json", "xml", "html", "css", "diff":
		return ""
	case "go", "javascript", "typescript", "rust", "c", "cpp", "java", "php":
		return "// "
	case "sql", "lua", "applescript":
		return "-- "
	case "cmd":
		return "REM "
	case "mermaid":
		return "%% "
	}
	return "# "
}
