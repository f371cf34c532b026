// Package tool holds what a model can do, one tool per file.
//
// A [Tool] does nothing when it is called. It prepares an [Action], which says what would happen and proposes a verdict.
// The agent's loop enforces that verdict, asks the user where it must, and only then runs the action. An action that
// proposes no verdict needs approval.
//
// [Shell] runs commands, and [Read], [Search] and [List] are built on it, so they pass the same gate. A command that runs
// for long becomes one of the conversation's [Jobs]. In a [Result], only the Note is trusted; the Data is not.
package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"hearth/agentcore/allow"
	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/inference"
)

// Tool is one ability of the model.
type Tool interface {
	Spec() inference.ToolSpec
	// Prepare works out what a call would do, and changes nothing. Its error
	// goes to the model, unless [EndsRun] says that the run cannot go on.
	Prepare(ctx context.Context, call Call) (*Action, error)
}

// Call is one use of a tool.
type Call struct {
	// Arguments is a JSON object, as the model wrote it.
	Arguments string
	// Native says that the model called the tool through its server.
	Native bool
	// HowToConfirm says how the model asks for a command to be confirmed, as in `with "confirm"`.
	HowToConfirm string
	// Earlier holds the actions that are to be approved together with this one.
	Earlier []*Action
}

// Action is a call that is ready to run.
type Action struct {
	Verdict gate.Verdict
	// Edit or Command is what the user is shown. With neither, they see the tool's name and its arguments.
	Edit    *event.Edit
	Command *event.Command
	// Preview, if set, is shown in place of those arguments, and says all that they do.
	Preview string
	// Remembered says that the user has approved it permanently. Rule, if set, is a rule that could be stored to do so.
	Remembered bool
	Rule       *allow.Rule
	// AllowTool, if set, lets the action's tool run unasked from now on.
	AllowTool func() error
	// AlwaysAsks says that the user is asked even in a run with full access.
	AlwaysAsks bool
	// Silent says that the action touches no machine and reports itself. If its verdict is read-only, it is never asked about.
	Silent bool
	// Sudo, if set, says what the action needs sudo for.
	Sudo string
	// Check, if set, is called for all approved actions before any of them runs.
	Check func(context.Context) error
	// Run carries the action out. The model will get about room bytes of the result's Data.
	// A failure that the model can work around is a Result; an error ends the run.
	Run func(ctx context.Context, room int) (Result, error)

	change *pendingChange // of an edit
}

// Result is an action's outcome, as the model gets it.
type Result struct {
	// Note is in Hearth's words, and Data is untrusted.
	Note, Data string
	// IfCut is added to the Note if Data is too long to show whole.
	IfCut  string
	Failed bool
	// Empty says that the action worked but found nothing, and Changed that it may have changed something.
	Empty, Changed bool
	// StatusIsResult means that a command's failing status is only its result, as with grep or diff.
	StatusIsResult bool
	// Broken says that an edit has left a file that does not parse.
	Broken bool
	// Ran says that a command that looks at something ran to its end, whatever its status.
	Ran bool
	// MayRepeat means that getting the same result again is not a sign that the model is looping.
	MayRepeat bool
}

// Run is the run that tools work for.
type Run interface {
	Emit(event.Event)
	// NextID numbers commands and calls.
	NextID() int
	// Remote reports whether results go to a model that is not on this computer.
	Remote() bool
	// Unasked reports whether the run has full access, and ReadOnly whether it may change nothing.
	Unasked() bool
	ReadOnly() bool
	// SawMask reports whether the model may have been shown *** in place of a secret.
	SawMask() bool
	// Interrupted is ready while the user has written something that the model has not seen.
	Interrupted() <-chan struct{}
}

// harmless is the verdict of an action that only reads.
var harmless = gate.Verdict{Level: gate.ReadOnly}

// decode reads a call's arguments. Its error is written for the model.
func decode[T any](call Call) (arguments T, _ error) {
	if strings.TrimSpace(call.Arguments) == "" {
		return arguments, nil
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(call.Arguments), &fields) != nil {
		return arguments, errors.New("the arguments are not a valid JSON object")
	}
	for name, value := range fields {
		fields[name] = coerceArgument[T](name, value)
	}
	whole, _ := json.Marshal(fields) // each is valid
	err := json.Unmarshal(whole, &arguments)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return arguments, fmt.Errorf("the argument %q must not be a JSON %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	return arguments, err
}

// coerceArgument unquotes an argument whose field in T is not a string, as in "start": "20". Some servers quote every value.
func coerceArgument[T any](name string, value json.RawMessage) json.RawMessage {
	var quoted string
	if json.Unmarshal(value, &quoted) != nil || !json.Valid([]byte(quoted)) {
		return value
	}
	alone, _ := json.Marshal(map[string]json.RawMessage{name: value})
	if json.Unmarshal(alone, new(T)) == nil {
		return value
	}
	return json.RawMessage(quoted)
}

// Indent returns a call's arguments as the user is shown them.
func Indent(arguments string) string {
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(arguments), "", "  ") != nil {
		return arguments
	}
	return indented.String()
}
