package controller

import (
	"cmp"
	"fmt"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/action"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/store/config"
	"hearth/store/policy"
	"hearth/vt"
)

// commandController works on a command and its output: the one that the user has chosen in the active pane, or else the latest.
type commandController struct{ base }

// commandActions fill a command's menu.
var commandActions = []string{
	termview.CopyOutputAction, "command_copy", "command_copy_both", "",
	termview.FoldAction, termview.RunAgainAction, "command_find", termview.AgentAction,
}

type commandHandler func(layout.Context, *pane.Pane, vt.Command)

func (c *commandController) register() {
	always := func(*pane.Pane, vt.Command) string { return "" }
	c.addForCommand(termview.MenuAction, "Command: menu…", "ctrl+shift+right ctrl+alt+shift+b", always, c.openMenu).
		YieldsKey = c.programWantsArrow
	c.addForCommand(termview.CopyOutputAction, "Command: copy the output", "ctrl+alt+shift+o", always, c.copyOutput)
	c.addForCommand("command_copy", "Command: copy the command", "", whyNoCommandText, c.copyCommand)
	c.addForCommand("command_copy_both", "Command: copy both", "", always, c.copyBoth)
	c.addForCommand(termview.FoldAction, "Command: fold or unfold", "ctrl+shift+left ctrl+alt+shift+z", whyNoFold, toggleFold).
		YieldsKey = c.programWantsArrow
	c.addForCommand(termview.RunAgainAction, "Command: run again", "ctrl+alt+shift+enter", whyNoCommandText, c.runAgain)
	c.addForCommand("command_find", "Command: find in the output…", "ctrl+alt+shift+f", always, c.find)
	c.addForCommand(termview.AgentAction, "Command: ask the agent…", "ctrl+alt+shift+a", always, c.askAgent).Requires(policy.Agent)
	c.addForPane("unfold_all", "Unfold all commands", "", c.needsScrollback(), func(p *pane.Pane) { p.With((*vt.Terminal).UnfoldAll) })
}

func currentCommand(p *pane.Pane) (command vt.Command, found bool) {
	p.With(func(term *vt.Terminal) { command, found = term.CurrentCommand() })
	return command, found
}

func hasChosenCommand(p *pane.Pane) (chosen bool) {
	p.With(func(term *vt.Terminal) { _, chosen = term.ChosenCommand() })
	return chosen
}

func (c *commandController) addForCommand(
	id, label string, keys config.Shortcuts, whyNot func(*pane.Pane, vt.Command) string, do commandHandler,
) *action.Action {
	scrolls := c.needsScrollback()
	condition := func() string {
		if why := scrolls(); why != "" {
			return why
		}
		command, found := currentCommand(c.w.ActivePane())
		if !found {
			return "Run a command in bash, zsh, fish or PowerShell first"
		}
		return whyNot(c.w.ActivePane(), command)
	}
	return c.w.Actions().Add(id, label, keys, condition, func(gtx layout.Context) {
		p := c.w.ActivePane()
		if command, found := currentCommand(p); found {
			do(gtx, p, command)
		}
	})
}

// programWantsArrow reports whether an arrow key should go to the program.
// Line editors select words with these keys, so the program gets them until a command is chosen.
func (c *commandController) programWantsArrow(_ layout.Context, e key.Event) bool {
	p, isArrow := c.w.ActivePane(), e.Name == key.NameLeftArrow || e.Name == key.NameRightArrow
	return isArrow && (p == nil || !hasChosenCommand(p))
}

func whyNoCommandText(_ *pane.Pane, command vt.Command) string {
	if command.Text == "" {
		return termview.NoCommandText
	}
	return ""
}

func whyNoFold(p *pane.Pane, command vt.Command) (why string) {
	if command.Running {
		return "The command is still running"
	}
	p.With(func(term *vt.Terminal) {
		if !term.CanFold(command) && !command.Folded {
			why = "The command has no output"
		}
	})
	return why
}

// menuItems are the actions on the current command, without their prefix.
func (c *commandController) menuItems() []widget.MenuItem {
	items := c.w.Actions().MenuItems(commandActions...)
	for i := range items {
		if label, ok := strings.CutPrefix(items[i].Label, "Command: "); ok {
			items[i].Label = widget.Sentence(label)
		}
	}
	return items
}

func (c *commandController) openMenu(_ layout.Context, p *pane.Pane, command vt.Command) {
	p.With(func(term *vt.Terminal) { term.ChooseCommand(command.ID) })
	p.OpenMenuAt(p.View.MenuAnchor(), c.menuItems()...)
}

func toggleFold(_ layout.Context, p *pane.Pane, command vt.Command) {
	p.With(func(term *vt.Terminal) { term.ToggleFold(command.ID) })
}

func (c *commandController) find(gtx layout.Context, p *pane.Pane, command vt.Command) {
	c.w.CancelRefocus()
	p.Search.OpenIn(gtx, command.ID)
}

// transcript is a command as it is copied or given to the agent.
type transcript struct {
	line, output string
	// whole is false if the start of the output has left the scrollback.
	whole bool
}

func transcriptOf(p *pane.Pane, command vt.Command) (t transcript) {
	p.With(func(term *vt.Terminal) {
		command, _ = term.Command(command.ID) // its lines may have moved
		t.output, t.whole = term.OutputText(command)
		t.line = "$ " + command.Text
		if command.Text == "" {
			t.line = term.ShownCommand(command)
		}
	})
	return t
}

func (c *commandController) copyCommand(gtx layout.Context, _ *pane.Pane, command vt.Command) {
	c.copy(gtx, command.Text, "the command", true)
}

func (c *commandController) copyOutput(gtx layout.Context, p *pane.Pane, command vt.Command) {
	t := transcriptOf(p, command)
	if t.output == "" {
		c.w.UI().Toast("The command has no output.")
		return
	}
	c.copy(gtx, t.output, "the output", t.whole)
}

func (c *commandController) copyBoth(gtx layout.Context, p *pane.Pane, command vt.Command) {
	t := transcriptOf(p, command)
	c.copy(gtx, strings.TrimSuffix(t.line+"\n"+t.output, "\n"), "the command and its output", t.whole)
}

func (c *commandController) copy(gtx layout.Context, text, what string, whole bool) {
	clip.Write(gtx, clip.Clipboard, text)
	if !whole {
		what += ", without the start, which has left the scrollback"
	}
	c.w.UI().Toast("Copied " + what + ".")
}

// askAgent opens the spotlight, in which the user can still change the goal. Nothing is sent before Enter.
func (c *commandController) askAgent(_ layout.Context, p *pane.Pane, command vt.Command) {
	t, start := transcriptOf(p, command), c.launcher.usualStart(event.Act)
	start.Selection = t.line + "\n" + chat.Recent(t.output)
	if command.Status >= 0 {
		start.Selection += fmt.Sprintf("\n[exit status %d]", command.Status)
	}
	if command.Text != "" && !p.Session.WaitsAt(command.Origin) {
		start.Selection += "\n[run " + describeOrigin(command.Origin) + "]"
	}
	if termview.Failed(command.Status) {
		start.Goal = "Why did this command fail?"
	}
	c.launcher.preloadModel(p)
	c.launcher.openForm(p, start, nil, c.config().Agent.RunDialog)
}

func describeOrigin(origin vt.Origin) string {
	return fmt.Sprintf("in %s (%s)", cmp.Or(origin.Dir, "an unknown folder"), cmp.Or(origin.Account, "this computer"))
}

// runAgain enters the command text that the shell reported, never text from the screen.
// It asks first if the command might now do something different.
func (c *commandController) runAgain(_ layout.Context, p *pane.Pane, command vt.Command) {
	sender := codeSender{env: c.w.Env(), own: true}
	refusal := func() string {
		if strings.ContainsAny(command.Text, "\n\t") && !p.BracketsPaste() {
			return cmp.Or(refusalsOf(p).run, "This shell would take the command's line breaks and tabs for keys")
		}
		return refusalsOf(p).run
	}
	run := func(layout.Context) {
		sender.deliver(p, refusal(), "run", func() {
			p.Session.Paste(command.Text)
			p.Session.Press(vt.Key{Code: vt.KeyEnter})
		})
	}
	doubt := rerunWarning(command.Origin, p.Session.WaitsAt(command.Origin), p.Session.Readiness())
	p.With(func(term *vt.Terminal) {
		if now, found := term.Command(command.ID); found && term.ShowsOtherText(now) {
			doubt = strings.TrimSpace("The screen shows something else than this, which is what you typed. " + doubt)
		}
	})
	if doubt == "" || refusal() != "" {
		run(layout.Context{})
		return
	}
	dialog := &widget.Dialog{
		Title: "Run this command again?", Text: doubt, Body: wholeText(c.w.UI(), command.Text), Width: 640,
		Actions: []widget.Action{{Label: "Run", Do: run}, {Label: "Cancel"}},
		Default: "Cancel",
	}
	dialog.Open(c.w.UI())
}

// rerunWarning says why a command might do something different from last time, or returns "".
func rerunWarning(origin vt.Origin, samePlace bool, readiness sessions.Readiness) string {
	ran := "It ran " + termview.Legible(describeOrigin(origin))
	switch {
	case !samePlace && readiness == sessions.Ready:
		return ran + ", and the shell is somewhere else now."
	case !samePlace:
		return ran + ", and the pane may be somewhere else now."
	case usesHistory(origin.Text):
		return "The shell may replace its ! or ^ with words of another command than before."
	}
	return ""
}

// usesHistory reports whether a line may hold a history expansion, such as !! or ^old^new.
func usesHistory(line string) bool {
	for i := range len(line) - 1 {
		if line[i] == '!' && !strings.ContainsRune(" \t\n=", rune(line[i+1])) {
			return true
		}
	}
	return strings.HasPrefix(line, "^")
}
