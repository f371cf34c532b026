package tool

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hearth/agentcore/gate"
	"hearth/inference"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/vt"
)

const (
	maxTypedBytes = 2000
	maxKeys       = 20
	// screenWait is how long the screen may keep changing before it is read anyway.
	screenWait = 10 * time.Second
)

// Program is a program in the user's terminal, such as psql.
type Program interface {
	Name() string
	Screen() string
	// Ready says why it must not be typed into: it is gone, asks for a password, or the user has typed since Screen.
	Ready(context.Context) error
	// Type checks Ready once more.
	Type(ctx context.Context, text string, keys []vt.Key) error
	// Settle waits until the screen is still.
	Settle(ctx context.Context, limit time.Duration)
}

// Terminal reads the screen of a Program, and types into it. The user approves every key, in every mode.
type Terminal struct {
	Run     Run
	Program Program
	Secrets *mask.Known
	// Private says that reading needs approval too.
	Private bool
}

// Spec implements Tool.
func (t Terminal) Spec() inference.ToolSpec {
	return newSpec("terminal",
		"Type into "+t.Program.Name()+", which runs in the user's terminal, and get its screen. "+
			"Without text and keys, it only reads the screen. Never type a password.",
		optional("text", aString, "One line to type."),
		optional("keys", aStrings, `Keys to press after it, such as ["Enter"]. `+
			`Also Tab, Escape, Space, Backspace, Up, Down, Left, Right, Ctrl+C.`),
		optional("wait_seconds", aNumber, "How long to wait for a slow program before the screen is read."))
}

type terminalArguments struct {
	Text        string
	Keys        []string
	WaitSeconds float64 `json:"wait_seconds"`
}

// Prepare implements Tool.
func (t Terminal) Prepare(ctx context.Context, call Call) (*Action, error) {
	arguments, err := decode[terminalArguments](call)
	if err != nil {
		return nil, err
	}
	if line, ok := strings.CutSuffix(arguments.Text, "\n"); ok && len(arguments.Keys) == 0 {
		arguments.Text, arguments.Keys = line, []string{"Enter"}
	}
	wait := time.Duration(min(max(arguments.WaitSeconds, 0), longestWait.Seconds()) * float64(time.Second))
	if arguments.Text == "" && len(arguments.Keys) == 0 {
		return t.reading(wait), nil
	}
	keys, err := parseKeys(arguments.Keys)
	switch {
	case err != nil:
		return nil, err
	case text.Line(arguments.Text) != strings.Join(strings.Fields(arguments.Text), " ") || strings.ContainsAny(arguments.Text, "\r\n\t"):
		return nil, errors.New("the text must be one line of visible characters; type each line in a call of its own")
	case len(arguments.Text) > maxTypedBytes:
		return nil, fmt.Errorf("the text is over %d bytes", maxTypedBytes)
	case holdsMask(call.Arguments, t.Run.SawMask()):
		return nil, errors.New("the text holds ***, which stands for a secret that you were not shown")
	}
	if err := t.Program.Ready(ctx); err != nil {
		return nil, fmt.Errorf("%w; read the screen again, or finish and tell the user what to do", err)
	}
	run := func(ctx context.Context, _ int) (Result, error) {
		if err := t.Program.Type(ctx, arguments.Text, keys); err != nil {
			result := t.screen("Nothing was typed: " + err.Error() + ". The screen:")
			result.Failed = true
			return result, ctx.Err()
		}
		result := t.screenAfter(ctx, wait, "Typed. The screen:")
		result.Changed = true
		return result, ctx.Err()
	}
	verdict := gate.Verdict{Level: gate.Ask, Reason: "it types into " + t.Program.Name() + ", and that cannot be undone"}
	return &Action{Verdict: verdict, Preview: arguments.preview(), AlwaysAsks: true, Run: run}, nil
}

func (a terminalArguments) preview() string {
	var lines []string
	if a.Text != "" {
		lines = append(lines, "Type:  "+a.Text)
	}
	if len(a.Keys) > 0 {
		lines = append(lines, "Press: "+strings.Join(a.Keys, ", "))
	}
	return strings.Join(lines, "\n")
}

func (t Terminal) reading(wait time.Duration) *Action {
	action := &Action{Verdict: harmless, Run: func(ctx context.Context, _ int) (Result, error) {
		return t.screenAfter(ctx, wait, "The screen:"), ctx.Err()
	}}
	if t.Private {
		action.Verdict = gate.Verdict{Level: gate.Ask, Reason: "it shows your screen to the model, and agent.last_command is off"}
	}
	return action
}

func (t Terminal) screenAfter(ctx context.Context, wait time.Duration, note string) Result {
	select {
	case <-time.After(wait):
	case <-t.Run.Interrupted():
	case <-ctx.Done():
	}
	t.Program.Settle(ctx, screenWait)
	return t.screen(note)
}

func (t Terminal) screen(note string) Result {
	screen := t.Secrets.HidePasswords(text.Clean(t.Program.Screen()))
	t.Secrets.Learn(screen)
	return Result{Note: note, Data: screen}
}

var namedKeys = map[string]rune{
	"enter": vt.KeyEnter, "return": vt.KeyEnter, "tab": vt.KeyTab, "escape": vt.KeyEscape,
	"esc": vt.KeyEscape, "backspace": vt.KeyBackspace,
	"up": vt.KeyUp, "down": vt.KeyDown, "left": vt.KeyLeft, "right": vt.KeyRight, "home": vt.KeyHome, "end": vt.KeyEnd,
	"pageup": vt.KeyPageUp, "pagedown": vt.KeyPageDown,
}

// parseKeys lets only the last key end a line or the program, since whatever comes next may be a password prompt or a shell.
func parseKeys(names []string) (keys []vt.Key, _ error) {
	if len(names) > maxKeys {
		return nil, fmt.Errorf("at most %d keys can be pressed in one call", maxKeys)
	}
	for i, name := range names {
		lower := strings.ToLower(strings.TrimSpace(name))
		letter, isCtrl := strings.CutPrefix(strings.Replace(lower, "ctrl-", "ctrl+", 1), "ctrl+")
		var key vt.Key
		switch code, named := namedKeys[lower]; {
		case named:
			key = vt.Key{Code: code}
		case lower == "space":
			key = vt.Key{Code: ' ', Text: " "}
		case isCtrl && len(letter) == 1 && letter >= "a" && letter <= "z":
			key = vt.Key{Code: rune(letter[0]), Text: letter, Mods: vt.Ctrl}
		default:
			return nil, fmt.Errorf("%q is no key; give letters as text", text.Clip(name, 40))
		}
		if (key.Code == vt.KeyEnter || isCtrl) && i < len(names)-1 {
			return nil, fmt.Errorf("%s must be the last key of a call", name)
		}
		keys = append(keys, key)
	}
	return keys, nil
}
