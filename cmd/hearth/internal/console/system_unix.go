//go:build unix

package console

import "os"

func openTerminal() (terminal, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	return terminal{tty, tty}, err
}

// Prepare does nothing: only a Windows console needs setting up.
func Prepare() (restore func()) { return func() {} }

// Leave reports false: only Windows opens a console for a program.
func Leave() bool { return false }
