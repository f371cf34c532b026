package tool

import (
	"context"
	"errors"
	"io/fs"

	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/history"
	"hearth/agentcore/internal/edit"
	"hearth/agentcore/internal/survey"
	"hearth/agentcore/place"
	"hearth/agentcore/protocol"
	"hearth/inference"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
)

// Edit replaces text in a file, or writes a whole one.
type Edit struct {
	Run      Run
	Place    *place.Place
	Secrets  *mask.Known
	Recorder *history.Recorder
	// AllowSudoRead asks the user whether a file may be read with sudo, and prepares sudo.
	AllowSudoRead func(ctx context.Context, path string) error
	// FitWhole, if set, may complete or refuse a text that is to take the place of a whole file.
	FitWhole func(path, before, after string) (string, error)
}

// pendingChange is the combined effect of a step's edits on one file.
type pendingChange struct {
	edit.Change
	sudo bool
}

// Spec implements Tool.
func (*Edit) Spec() inference.ToolSpec {
	return newSpec(protocol.Edit, "Replace text in a file, or write a whole file. The user sees the difference first, and can undo it.",
		required("path", aString, "The file."),
		required("old", aString, "The text to replace, copied from the file. It must occur once. Empty writes the whole file."),
		required("new", aString, "The text to put in its place."))
}

// editArguments has pointers, since a forgotten field must not empty a file.
type editArguments struct {
	Path     string
	Old, New *string
	// Lines says that Old stands for whole lines, as in a diff.
	Lines bool
}

// Prepare implements Tool. For a file that an earlier action edits, it adds to that action and returns it.
func (t *Edit) Prepare(ctx context.Context, call Call) (*Action, error) {
	arguments, err := decode[editArguments](call)
	if err == nil && (arguments.Path == "" || arguments.Old == nil || arguments.New == nil) {
		err = errors.New(`an edit needs "path", "old" and "new"`)
	}
	if err != nil {
		return nil, &EditError{Edit: event.Edit{Path: text.Visible(arguments.Path)}, Err: err}
	}
	return t.prepare(ctx, arguments, call.Earlier)
}

// Replace is Prepare for arguments that are known.
func (t *Edit) Replace(ctx context.Context, name, old, with string, earlier []*Action) (*Action, error) {
	return t.prepare(ctx, editArguments{Path: name, Old: &old, New: &with}, earlier)
}

func (t *Edit) prepare(ctx context.Context, arguments editArguments, earlier []*Action) (*Action, error) {
	name, old, with := arguments.Path, *arguments.Old, *arguments.New
	if t.Run.ReadOnly() { // it will be left out, so the file is not even read
		return &Action{Verdict: gate.Verdict{Level: gate.Ask}, Edit: &event.Edit{Path: text.Visible(name)}}, nil
	}
	path, err := edit.Absolute(name, t.Place.Dir, t.Place.Home)
	if err != nil {
		return nil, &EditError{Edit: event.Edit{Path: text.Visible(name)}, Err: err}
	}
	action, err := t.actionFor(ctx, path, earlier)
	if err == nil && old == "" && t.FitWhole != nil {
		with, err = t.FitWhole(path, action.change.After, with)
	}
	if guard := (edit.Guard{Known: t.Secrets, SawMask: t.Run.SawMask()}); err == nil && arguments.Lines {
		err = action.change.ReplaceLines(old, with, guard)
	} else if err == nil {
		err = action.change.Replace(old, with, guard)
	}
	if err != nil {
		return nil, t.failure(path, err)
	}
	*action.Edit = action.change.Preview()
	action.Edit.Sudo = action.change.sudo
	return action, nil
}

func (t *Edit) failure(path string, err error) *EditError {
	failure := &EditError{Edit: event.Edit{Path: text.Visible(path)}, Err: err}
	miss, ok := errors.AsType[*edit.NotFoundError](err)
	// A remote model gets a secret file only when the user allows a command that reads it.
	if ok && (!t.Run.Remote() || survey.SecretFile("cat "+runner.Quote(path), t.Place.Dir) == "") {
		failure.Nearest = t.Secrets.HidePasswords(text.Clean(miss.Nearest))
	}
	return failure
}

func (t *Edit) actionFor(ctx context.Context, path string, earlier []*Action) (*Action, error) {
	for _, action := range earlier {
		if action.change != nil && action.change.Path == path {
			return action, nil
		}
	}
	change, err := t.open(ctx, path)
	if err != nil {
		return nil, err
	}
	action := &Action{Verdict: gate.Verdict{Level: gate.Ask}, Edit: &event.Edit{}, change: change}
	if change.sudo {
		action.Sudo = "writing " + text.Visible(path)
	}
	action.Check = func(ctx context.Context) error {
		if err := change.Verify(ctx, t.Place.Files(change.sudo)); err != nil {
			return &EditError{Edit: *action.Edit, Err: err}
		}
		return nil
	}
	action.Run = func(ctx context.Context, _ int) (Result, error) { return t.apply(ctx, change, *action.Edit) }
	return action, nil
}

// open reads a file, and finds out whether writing it takes sudo.
func (t *Edit) open(ctx context.Context, path string) (*pendingChange, error) {
	usable, asRoot := t.Place.Probed.Sudo.Usable(), false
	content, missing, err := edit.Read(ctx, t.Place.Runner, path)
	if errors.Is(err, fs.ErrPermission) && usable {
		if err := t.AllowSudoRead(ctx, path); err != nil {
			return nil, err
		}
		asRoot = true
		content, missing, err = edit.Read(ctx, t.Place.Files(true), path)
	}
	if err == nil && usable && !asRoot {
		asRoot, err = sudo.Needed(ctx, t.Place.Runner, path)
	}
	t.Secrets.Learn(content)
	return &pendingChange{edit.Change{Path: path, Creates: missing, Before: content, After: content}, asRoot}, err
}

// apply stores the copy for undo first, so that no crash leaves an edit without one. It fails with an *EditError.
func (t *Edit) apply(ctx context.Context, c *pendingChange, shown event.Edit) (Result, error) {
	if c.Before == c.After && !c.Creates {
		t.Run.Emit(event.Edited{Edit: shown})
		return Result{Note: shown.Path + " holds that already, so the edit changed nothing.", Empty: true}, nil
	}
	withdraw, err := t.Recorder.Keep(c.Change, c.sudo)
	if err != nil {
		return Result{}, &EditError{Edit: shown, Err: err}
	}
	files := t.Place.Files(c.sudo)
	if err := c.Apply(ctx, files); err != nil {
		// A failed write may still have changed the file, so the copy is dropped only if it certainly has not.
		if errors.Is(err, edit.ErrChanged) || c.Verify(ctx, files) == nil && ctx.Err() == nil {
			withdraw()
		}
		return Result{}, &EditError{Edit: shown, Err: err}
	}
	t.Run.Emit(event.Edited{Edit: shown})
	result := Result{Note: "Edited " + shown.Path + ".", Changed: true, MayRepeat: true}
	if err := edit.SyntaxError(c.Path, c.After); err != nil {
		result.Broken = true
		result.Note += "\nIt does not parse " + text.Line(text.Clip(err.Error(), 200)) + "."
	}
	return result, nil
}
