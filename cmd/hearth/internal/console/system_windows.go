package console

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"github.com/spf13/cobra"
	"golang.org/x/sys/windows"
)

func openTerminal() (terminal, error) {
	in, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
	if err != nil {
		return terminal{}, err
	}
	out, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err != nil {
		return terminal{}, errors.Join(err, in.Close())
	}
	return terminal{in, out}, nil
}

// Prepare makes the console read control sequences.
func Prepare() (restore func()) {
	cobra.MousetrapHelpText = "" // or cobra refuses a start from Explorer
	for _, console := range []windows.Handle{windows.Stderr, windows.Stdout} {
		var mode uint32
		if windows.GetConsoleMode(console, &mode) == nil &&
			windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil {
			return func() { _ = windows.SetConsoleMode(console, mode) } // it worked before
		}
	}
	return func() {}
}

// Leave closes a console window that was opened for Hearth alone, as by Explorer, and reports whether
// another process has taken over. That one has a hidden console: with none, each program that it runs would open one.
func Leave() bool {
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	var ids [2]uint32
	attached, _, _ := kernel.NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&ids)), uintptr(len(ids)))
	window, _, _ := kernel.NewProc("GetConsoleWindow").Call()
	self, err := os.Executable()
	if attached != 1 || window == 0 || !IsTerminal(os.Stdout) || err != nil {
		return false
	}
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd.Start() == nil
}
