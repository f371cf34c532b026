package desktop

import "os/exec"

const opener = "open"

// CheckDisplay says what to do if there is no display to open a window on.
func CheckDisplay() error { return nil }

// Notify shows a desktop notification.
func Notify(title, body string) error {
	const script = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
	return exec.Command("osascript", "-e", script, "--", title, body).Run()
}
