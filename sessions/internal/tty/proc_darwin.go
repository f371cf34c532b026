package tty

import "golang.org/x/sys/unix"

const getTermios, setTermios = unix.TIOCGETA, unix.TIOCSETA

// Without /proc, a pane knows only what its shell integration reports.

func directoryOf(int) string { return "" }
func otherUser(int) bool     { return false }
func argvOf(int) []string    { return nil }
