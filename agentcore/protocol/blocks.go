package protocol

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/protocol/decision"
	"hearth/inference"
)

// Blocks has the model reply with one Markdown code block a turn, or with its answer.
// Nothing in a block is escaped. A small model that must write a command as a JSON string damages its quotes.
type Blocks struct {
	// Language is the label of a command's block, such as "bash".
	Language string
	// Step is that of the offer.
	Step Step
	// File, if set, is one that the model was asked to write.
	File string
	// Lines, if set, are those of File. The model must then pick one, and say what replaces it.
	Lines []string
	// Uncomments means that the goal is to enable a commented-out setting. MayComment means that the goal is about comments.
	Uncomments, MayComment bool
	// Shown, if set, reports whether a text appears in a file or an output. A block of such text after a sentence is treated
	// as a quotation.
	Shown func(text string) bool
}

// answerSchema forces a model to answer when asking has not worked.
const answerSchema = `{"type":"object","properties":{"answer":{"type":"string","minLength":1,"maxLength":1999}},` +
	`"required":["answer"],"additionalProperties":false}`

// Name implements Protocol.
func (Blocks) Name() string { return "blocks" }

// Format implements Protocol.
func (b Blocks) Format() string {
	format := "Reply with one command in a " + b.Language + " code block"
	if b.Step == LookFirst {
		return format + "."
	}
	return format + ", or with ANSWER: and your answer."
}

// Write implements Protocol.
func (b Blocks) Write(request *inference.Request, system string, messages []conversation.Message, offer Offer) {
	if offer.Step == AnswerNow {
		request.Schema = []byte(answerSchema)
	} else if len(b.Lines) > 0 {
		request.Schema = fmt.Appendf(nil, lineSchema, mustJSON(b.choices()))
	}
	request.EndsEarly = endsEarly
	request.Messages = textMessages(system, withoutEchoes(messages), b.write)
}

// withoutEchoes leaves out of each result what the model knows anyway: the command that it has just written, and a status of 0.
func withoutEchoes(messages []conversation.Message) []conversation.Message {
	messages = slices.Clone(messages)
	for i := 1; i < len(messages); i++ {
		before := messages[i-1].Reply
		if before == nil || len(before.Calls) != 1 || len(messages[i].Parts) == 0 {
			continue
		}
		parts := slices.Clone(messages[i].Parts)
		if rest, ok := strings.CutPrefix(parts[0].Note, "$ "+Blocks{}.blockOf(before.Calls[0]).body+"\n"); ok {
			parts[0].Note = strings.TrimSpace(strings.TrimPrefix(rest, "Exit status 0."))
		}
		messages[i].Parts = parts
	}
	return messages
}

// write omits the prose that the model wrote around a block, so that it does not keep writing such prose.
func (b Blocks) write(r *conversation.Reply) string {
	if len(r.Calls) == 0 && r.Text == "" {
		return orNoReply(r.Raw)
	} else if len(r.Calls) == 0 {
		return "ANSWER: " + r.Text
	}
	blocks := make([]string, len(r.Calls))
	for i, call := range r.Calls {
		blocks[i] = b.blockOf(call).String()
	}
	return strings.Join(blocks, "\n")
}

func (b Blocks) blockOf(call conversation.Call) block {
	var arguments struct{ Command, Path, Old, New string }
	valid := json.Unmarshal([]byte(call.Arguments), &arguments) == nil
	switch {
	case valid && call.Name == Shell:
		return block{kind: b.Language, body: arguments.Command}
	case valid && call.Name == Edit && arguments.Old == "":
		return block{kind: "write", name: arguments.Path, body: strings.TrimSuffix(arguments.New, "\n")}
	case valid && call.Name == Edit:
		return block{kind: "edit", name: arguments.Path, body: marked("-", arguments.Old) + "\n" + marked("+", arguments.New)}
	}
	return block{kind: "tool", name: call.Name, body: call.Arguments}
}

func marked(sign, lines string) string {
	return sign + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+sign)
}

// Describe describes the tools that the system prompt does not cover, or is empty.
func (Blocks) Describe(tools []inference.ToolSpec) string {
	lines := toolLines(tools, Shell, Edit)
	if lines == "" {
		return ""
	}
	return "You may also use a tool, with its arguments as JSON:\n" + block{kind: "tool", name: "NAME", body: "{…}"}.String() + "\n" + lines
}

// finalMark matches the start of an answer. Further down, a line such as "Blocked: 3" is just part of the answer.
var finalMark = regexp.MustCompile(`(?:\A[\s*#]*(?i:answer|blocked)|` +
	`(?m:^)[ \t*#]*(?:ANSWER|BLOCKED|(?i:final answer)|\*\*Answer))\**:(?:\*\*)?`)

// intends matches the words with which a model announces a command of its own.
var intends = regexp.MustCompile(`(?i)\b(let me|let's|I'll|I will|I need|I can|next|now)\b`)

// asForFile returns what a block means where the model was asked for the text of File.
func (b Blocks) asForFile(first block) (block, error) {
	extension := strings.TrimPrefix(path.Ext(b.File), ".")
	isScript := extension == "sh" || extension == "bash"
	firstLine, _, _ := strings.Cut(first.body, "\n")
	startsAsFile := b.Shown != nil && strings.Contains(first.body, "\n") && b.Shown("\n"+firstLine+"\n")
	switch {
	case first.kind == "diff" || first.kind == "patch":
		first.kind, first.name = "edit", b.File
	case startsAsFile && (first.isCommand() || first.kind == "edit" && hunks(first.body) == nil):
		first.kind, first.name = "write", b.File
	case first.kind == "" || first.kind == "console" || isScript && first.isCommand() && !strings.HasPrefix(first.body, "#!"):
		return first, fmt.Errorf("its block could be a command or the text of the file; start the text with ```write %s", b.File)
	case !first.isAction() || isScript && first.isCommand():
		first.kind, first.name = "write", b.File
	}
	return first, nil
}

// Read implements Protocol. Only the first block counts, since later ones rest on output that the model has not seen.
func (b Blocks) Read(reply inference.Reply) (Move, error) {
	before, first, found := cutBlock(reply.Text)
	mark := finalMark.FindStringIndex(before)
	if b.File != "" && found && mark == nil && !decision.Attempted(reply.Text) {
		var err error
		if first, err = b.asForFile(first); err != nil {
			return Move{}, err
		}
	}
	blocked := mark != nil && strings.Contains(strings.ToLower(before[mark[0]:mark[1]]), "blocked")
	quotes := b.Shown != nil && strings.TrimSpace(before) != "" && !intends.MatchString(before) && first.isCommand() && b.Shown(first.body)
	var held struct {
		Answer, Old string
		New         *string
	}
	isJSON := json.Unmarshal([]byte(reply.Text), &held) == nil
	switch {
	case len(reply.Calls) > 0 || decision.Attempted(before) || first.kind == "json" && decision.Attempted(first.body):
		return Decisions{}.Read(reply)
	case isJSON && held.New != nil && slices.Contains(b.choices(), held.Old):
		return b.lineEdit(held.Old, *held.New)
	case isJSON && held.Answer != "":
		return final(finalMark.ReplaceAllString(held.Answer, ""), false)
	case mark != nil && (!found || b.Step != LookFirst || blocked || b.File != "" || quotes):
		return final(reply.Text[mark[1]:], blocked)
	case (!found || !first.isAction()) && reply.Finish == inference.FinishLength:
		return Move{}, errors.New("it does not end")
	case !found || !first.isAction() || quotes:
		return final(reply.Text, false)
	case !first.closed && (reply.Finish == inference.FinishLength || !first.isCommand()):
		return Move{}, errors.New("its code block does not end")
	}
	calls, err := first.calls()
	return Move{Reply: conversation.Reply{Text: strings.TrimSpace(before), Calls: withIDs(calls...)}}, err
}

func withIDs(calls ...conversation.Call) []conversation.Call {
	for i := range calls {
		calls[i].ID = "call_" + rand.Text()
	}
	return calls
}

func final(answer string, blocked bool) (Move, error) {
	answer = strings.TrimSpace(answer)
	if answer == "" {
		return Move{}, errors.New("it was empty")
	}
	return Move{Reply: conversation.Reply{Text: answer}, Blocked: blocked}, nil
}

// calls returns what a block asks for.
func (b block) calls() ([]conversation.Call, error) {
	switch {
	case b.isCommand():
		line := strings.TrimPrefix(strings.TrimSpace(b.body), "$ ")
		if line == "" {
			return nil, errors.New("its code block is empty")
		}
		arguments := shellArguments{decision.Command{Command: line}, b.name == "confirm"}
		return []conversation.Call{{Name: Shell, Arguments: mustJSON(arguments)}}, nil
	case b.name == "":
		return nil, fmt.Errorf("a name must follow ```%s on its line", b.kind)
	case b.kind == "tool":
		return []conversation.Call{{Name: b.name, Arguments: cmp.Or(strings.TrimSpace(b.body), "{}")}}, nil
	case b.kind == "write":
		return []conversation.Call{editCall(b.name, "", b.body+"\n")}, nil
	}
	var calls []conversation.Call
	for _, h := range hunks(b.body) {
		if h.old == "" { // an empty old text would replace the whole file
			return nil, errors.New("an edit needs a line of the file, after a -")
		}
		calls = append(calls, editCall(b.name, h.old, h.new))
	}
	if len(calls) == 0 {
		return nil, errors.New("an edit needs the old line after a -, and the new line after a +")
	}
	return calls, nil
}

// editArguments are those of the tool Edit. A block always names whole lines.
type editArguments struct {
	decision.Edit
	Lines bool `json:"lines,omitempty"`
}

func editCall(path, old, with string) conversation.Call {
	return conversation.Call{Name: Edit, Arguments: mustJSON(editArguments{decision.Edit{Path: path, Old: &old, New: &with}, old != ""})}
}
