package vt

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"
)

// Origin holds facts about a command that the terminal's owner supplies. No output can set it.
type Origin struct {
	// Text is the command as it was typed. It is empty if the shell did not report it.
	Text string
	// Host is empty for this computer. Account describes the way to the shell from there, such as a sudo.
	Host, Account, Dir string
}

// Command is a prompt at which something was run, together with its output. It comes from the marks
// of OSC 133, which any program can print, so only its Origin can be trusted.
type Command struct {
	// ID is above zero, and rises from one command to the next.
	ID int
	Origin
	// Prompt is where the prompt starts. Like the start of Output, it may have left the scrollback.
	Prompt Point
	Output Range
	// Cleared says that the command has erased its own prompt from the screen.
	Cleared bool
	Running bool
	Folded  bool
	// Status is negative while the command runs, and if the shell never reported it.
	Status int
	// Took is 0 until the owner sets it.
	Took time.Duration
}

// End is the first line after the command.
func (c *Command) End() int {
	end := c.Output.End.Line
	if c.Output.End.Col > 0 {
		end++
	}
	return max(end, c.Prompt.Line+1)
}

// commandList is the commands of the primary screen and its scrollback.
// They are in reading order and do not overlap, and only the last can be running.
type commandList struct {
	all    []*Command
	folded []*Command // in the same order
	lastID int
	chosen int // the ID of the one that the user picked, or 0
}

func (l *commandList) last() *Command {
	if len(l.all) == 0 {
		return nil
	}
	return l.all[len(l.all)-1]
}

func (l *commandList) find(id int) (index int, found bool) {
	return slices.BinarySearchFunc(l.all, id, func(c *Command, id int) int { return c.ID - id })
}

// anchors returns the points that a reflow must move.
func (l *commandList) anchors() []*Point {
	points := make([]*Point, 0, 3*len(l.all))
	for _, c := range l.all {
		points = append(points, &c.Prompt, &c.Output.Start, &c.Output.End)
	}
	return points
}

// dropBefore forgets the commands that have left the scrollback.
func (l *commandList) dropBefore(line int) {
	for len(l.all) > 0 && !l.all[0].Running && l.all[0].End() <= line {
		if l.all[0].Folded {
			l.folded = l.folded[1:]
		}
		l.all[0], l.all = nil, l.all[1:]
	}
}

// cutAt takes the text from p on away from the commands, because it is erased, moved or written over.
func (l *commandList) cutAt(p Point) {
	var running *Command
	if c := l.last(); c != nil && c.Running {
		if c.Output.Start.Before(p) || c.Output.Start == p && c.Prompt.Before(p) {
			return
		}
		running, l.all = c, l.all[:len(l.all)-1]
		if !c.Prompt.Before(p) {
			c.Prompt, c.Cleared = p, true
		}
		c.Output = Range{p, p}
	}
	for c := l.last(); c != nil && c.Prompt.Line >= p.Line; c = l.last() {
		if c.Folded {
			l.folded = l.folded[:len(l.folded)-1]
		}
		l.all = l.all[:len(l.all)-1]
	}
	if c := l.last(); c != nil {
		c.Output = Range{earlier(c.Output.Start, p), earlier(c.Output.End, p)}
	}
	if running != nil {
		l.all = append(l.all, running)
	}
}

func earlier(p, q Point) Point {
	if q.Before(p) {
		return q
	}
	return p
}

// startCommand adds a command whose output starts at the cursor, and returns its ID.
func (t *Terminal) startCommand() int {
	l, here := &t.commands, t.here()
	prompt := t.shell.prompt
	if r := t.line(prompt.Line); !t.shell.atPrompt || here.Before(prompt) || r == nil || r.mark == NoMark {
		prompt = Point{Line: t.SearchStart(max(0, here.Line-1))} // the shell drew its prompt again without a mark
	}
	l.dropBefore(t.history.first)
	l.cutAt(prompt)
	l.lastID++
	l.all = append(l.all, &Command{ID: l.lastID, Prompt: prompt, Output: Range{here, here}, Running: true, Status: -1})
	return l.lastID
}

// endCommand ends the running command, if there is one.
func (t *Terminal) endCommand(status int) {
	if c := t.commands.last(); c != nil && c.Running {
		*c = t.snapshot(c)
		c.Running, c.Status = false, status
	}
}

// snapshot copies a command. The output of a running one reaches to the cursor.
func (t *Terminal) snapshot(c *Command) Command {
	copied := *c
	if c.Running {
		copied.Output.End = c.Output.Start
		if end := t.afterText(); c.Output.Start.Before(end) {
			copied.Output.End = end
		}
	}
	return copied
}

// SetOrigin describes the command that a CommandStarted event has named.
func (t *Terminal) SetOrigin(id int, origin Origin) {
	if i, found := t.commands.find(id); found {
		t.commands.all[i].Origin = origin
	}
}

// SetDuration records how long a command ran. The terminal has no clock.
func (t *Terminal) SetDuration(id int, took time.Duration) {
	if i, found := t.commands.find(id); found {
		t.commands.all[i].Took = took
	}
}

// Command looks a command up. A full-screen program hides them all.
func (t *Terminal) Command(id int) (Command, bool) {
	i, found := t.commands.find(id)
	if !found || t.OnAlternateScreen() {
		return Command{}, false
	}
	c := t.snapshot(t.commands.all[i])
	return c, c.End() > t.history.first
}

// commandFrom is the index of the first command that ends after a line.
func (t *Terminal) commandFrom(line int) int {
	all := t.commands.all
	return sort.Search(len(all), func(i int) bool { return all[i].Running || all[i].End() > line })
}

// CommandAt is the command that a line belongs to.
func (t *Terminal) CommandAt(line int) (Command, bool) {
	i := t.commandFrom(line)
	if i == len(t.commands.all) {
		return Command{}, false
	}
	c, found := t.Command(t.commands.all[i].ID)
	if !found || line < c.Prompt.Line || line >= c.End() {
		return Command{}, false
	}
	return c, true
}

// CurrentCommand is the command that the user has chosen, or else the latest. If that one is gone, no other is returned
// in its place.
func (t *Terminal) CurrentCommand() (Command, bool) {
	return t.Command(cmp.Or(t.commands.chosen, t.commands.lastID))
}

// ChosenCommand is the command that the user has chosen.
func (t *Terminal) ChosenCommand() (Command, bool) { return t.Command(t.commands.chosen) }

// ChooseCommand picks a command, or none for 0. Like a selection, the choice ends with [Terminal.ClearSelection].
func (t *Terminal) ChooseCommand(id int) { t.commands.chosen = id }

// StepCommand chooses the command before (step -1) or after (step 1) the chosen one, and scrolls to it.
// Without a chosen one it starts from the view. After the last it goes back to the waiting prompt.
func (t *Terminal) StepCommand(step int) {
	l := &t.commands
	l.dropBefore(t.history.first)
	if len(l.all) == 0 { // some shells mark only their prompts
		t.ScrollToPrompt(step)
		return
	}
	i, chosen := l.find(l.chosen)
	switch top := t.ViewTop(); {
	case chosen:
		i += step
	case top < t.bottomView():
		i = sort.Search(len(l.all), func(i int) bool { return l.all[i].Prompt.Line >= top+max(step, 0) })
		i += min(step, 0)
	default:
		i = len(l.all) + min(step, 0)
	}
	if i >= len(l.all) {
		l.chosen = 0
		t.ScrollToBottom()
		return
	}
	c := l.all[max(i, 0)]
	l.chosen = c.ID
	t.ScrollTo(c.Prompt.Line)
}

// OutputText returns a command's output. It also reports whether the scrollback still holds all of that.
func (t *Terminal) OutputText(c Command) (text string, whole bool) {
	return t.printedText(c.Output), c.Output.Start.Line >= t.history.first
}

// ShownCommand is the last row of a command's prompt, as the screen has it.
func (t *Terminal) ShownCommand(c Command) string {
	start := Point{Line: c.Output.Start.Line - 1}
	if start.Before(c.Prompt) {
		start = c.Prompt
	}
	return strings.TrimSpace(t.text(Range{start, c.Output.Start}))
}

// ShowsOtherText reports whether a command's prompt is still there, and lacks the text that was typed. Output may have drawn over it.
func (t *Terminal) ShowsOtherText(c Command) bool {
	if c.Cleared || c.Prompt.Line < t.history.first {
		return false
	}
	withoutBlanks := func(text string) string { return strings.Join(strings.Fields(text), "") }
	shown := withoutBlanks(t.text(Range{c.Prompt, c.Output.Start}))
	for line := range strings.Lines(c.Text) {
		if !strings.Contains(shown, withoutBlanks(line)) {
			return true
		}
	}
	return false
}

// KeepInOutput drops the matches that lie outside a command's output.
func (t *Terminal) KeepInOutput(matches []Range, id int) []Range {
	c, found := t.Command(id)
	return slices.DeleteFunc(matches, func(m Range) bool { return !found || !c.Output.Contains(m.Start) })
}

// captureCommands gives a frame the commands that reach into it.
func (t *Terminal) captureCommands(f *Frame) {
	if t.OnAlternateScreen() {
		return
	}
	for _, c := range t.commands.all[t.commandFrom(f.Top):] {
		if c.Prompt.Line > f.Numbers[len(f.Numbers)-1] {
			break
		}
		f.Commands = append(f.Commands, t.snapshot(c))
	}
	f.Chosen, f.Latest = t.commands.chosen, t.commands.lastID
	if len(f.Commands) > 0 && t.mayPin(&f.Commands[0], f) {
		f.Pinned = f.Commands[0].Text
		if f.Pinned == "" {
			f.Pinned = t.ShownCommand(f.Commands[0])
		}
	}
}

// mayPin reports whether a command's name can cover the view's first row. The user must be able
// to scroll that row into sight, and a program that draws on the whole screen, such as a pager, needs it.
func (t *Terminal) mayPin(c *Command, f *Frame) bool {
	if c.Output.Start.Line > f.Top || c.End() <= f.Top+1 || c.Folded || f.Top == f.First || c.Cleared && c.Output.Start.Line == f.Top {
		return false
	}
	interactive := c.Cleared || t.modes&(modeCursorKeys|modeKeypad) != 0 || t.WantsMouse()
	return !c.Running || !interactive || f.Scrolled
}
