// Package sessions connects terminals to programs. A [Pane] runs one program on a pseudo-terminal, on this computer or
// on an SSH host, and feeds its output to a [vt.Terminal].
//
// [Start] creates a pane from a [Spec]. Keys and pastes go in through [Pane.Press] and [Pane.Paste], and are queued, so
// that the window never waits for the program. The pane tells its [Observer] when the screen has changed or an [Event]
// is ready. The window then calls [Pane.Frame] or [Pane.TakeEvents].
//
// An agent line is a line such as `agent why did it fail?`. A hooked shell, which is one that has loaded Hearth's shell
// integration, reports such lines itself. For any other shell, the pane tracks the typed keys and checks them against
// the screen. Either way the result is an [AgentLine] event.
//
// The pane's own shell is the one that it started. An inner shell is one that the user reached from there, as with ssh,
// sudo or docker. [Pane.Locate] follows these hops, and returns the [Place] in which the agent must act.
//
// A Pane is safe for concurrent use. One mutex guards the terminal and the pane's state, and [Pane.With] runs a
// function under it. The Observer is called without that mutex.
package sessions
