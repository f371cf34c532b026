package awake

import (
	"context"
	"runtime"

	"golang.org/x/sys/windows"
)

// hold sets the state of a thread, and that thread ends with this goroutine.
func hold(ctx context.Context) {
	const continuous, systemRequired = 0x80000000, 0x1
	runtime.LockOSThread()
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadExecutionState").Call(continuous | systemRequired)
	<-ctx.Done()
}
