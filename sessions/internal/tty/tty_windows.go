package tty

import (
	"debug/pe"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"hearth/internal/winjob"
)

// lastPaint is how long the console may take to send what an ended program wrote last.
const lastPaint = 100 * time.Millisecond

// Process is a program on a pseudo-console. One goroutine reads and one
// writes; the other methods are safe from any.
type Process struct {
	pid     int
	family  *winjob.Job
	in, out *os.File
	status  chan int
	// sizes holds the latest size for serve: a resize waits for the console, which may wait for our reader.
	sizes  chan windows.Coord
	hungUp chan struct{}
	hangup sync.Once
}

// Start runs a program on a console of its own.
func Start(cmd *exec.Cmd, size Size) (*Process, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	var consoleIn, in, out, consoleOut, console windows.Handle
	err := errors.Join(windows.CreatePipe(&consoleIn, &in, nil, 0), windows.CreatePipe(&out, &consoleOut, nil, 128<<10))
	if err == nil {
		err = windows.CreatePseudoConsole(coord(size), consoleIn, consoleOut, 0, &console)
	}
	_ = errors.Join(windows.CloseHandle(consoleIn), windows.CloseHandle(consoleOut)) // the console has its own copies
	p := &Process{
		in: os.NewFile(uintptr(in), "console"), out: os.NewFile(uintptr(out), "console"),
		status: make(chan int, 1), sizes: make(chan windows.Coord, 1), hungUp: make(chan struct{}),
	}
	if err != nil {
		return nil, errors.Join(err, p.in.Close(), p.out.Close())
	}
	process, err := p.spawn(cmd, console)
	if err != nil {
		err = errors.Join(err, p.in.Close(), p.out.Close())
		windows.ClosePseudoConsole(console)
		return nil, err
	}
	go p.serve(console)
	go func() {
		status := uint32(1)
		_, err := windows.WaitForSingleObject(process, windows.INFINITE)
		_ = errors.Join(err, windows.GetExitCodeProcess(process, &status), windows.CloseHandle(process)) // the handle is valid
		p.status <- int(status)
		time.AfterFunc(lastPaint, p.Hangup)
	}()
	return p, nil
}

func (p *Process) leader() int { return p.pid }

func coord(size Size) windows.Coord { return windows.Coord{X: int16(size.Cols), Y: int16(size.Rows)} }

// spawn does what cmd.Start would, which cannot name a console.
func (p *Process) spawn(cmd *exec.Cmd, console windows.Handle) (windows.Handle, error) {
	attributes, err := windows.NewProcThreadAttributeList(1)
	if err != nil {
		return 0, err
	}
	defer attributes.Delete()
	// This attribute's value is the handle itself, in the place of a pointer.
	value := *(*unsafe.Pointer)(unsafe.Pointer(&console))
	if err := attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, value, unsafe.Sizeof(console)); err != nil {
		return 0, err
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	// Without the flag, the program would inherit Hearth's redirected output in place of the console.
	startup.Cb, startup.Flags = uint32(unsafe.Sizeof(startup)), windows.STARTF_USESTDHANDLES
	program, programErr := syscall.UTF16PtrFromString(cmd.Path)
	line, lineErr := syscall.UTF16PtrFromString(windows.ComposeCommandLine(cmd.Args))
	var dir *uint16
	if cmd.Dir != "" {
		dir, err = syscall.UTF16PtrFromString(cmd.Dir)
	}
	if err := errors.Join(err, programErr, lineErr); err != nil {
		return 0, err
	}
	if p.family, err = winjob.New(false); err != nil {
		return 0, err
	}
	env := utf16.Encode([]rune(strings.Join(cmd.Environ(), "\x00") + "\x00\x00"))
	const flags = windows.EXTENDED_STARTUPINFO_PRESENT | windows.CREATE_UNICODE_ENVIRONMENT | windows.CREATE_SUSPENDED
	var started windows.ProcessInformation
	if err = windows.CreateProcess(program, line, nil, nil, false, flags, &env[0], dir, &startup.StartupInfo, &started); err == nil {
		p.pid = int(started.ProcessId)
		if err = errors.Join(p.family.Adopt(p.pid), windows.CloseHandle(started.Thread)); err != nil {
			err = errors.Join(err, windows.TerminateProcess(started.Process, 1), windows.CloseHandle(started.Process))
		}
	}
	if err != nil {
		p.family.Release()
	}
	return started.Process, err
}

// serve owns the console. Closing it ends the programs that are attached to it, and then Read.
func (p *Process) serve(console windows.Handle) {
	defer windows.ClosePseudoConsole(console)
	for {
		select {
		case size := <-p.sizes:
			_ = windows.ResizePseudoConsole(console, size) // fails only once the program is gone
		case <-p.hungUp:
			return
		}
	}
}

// Read returns output. It ends with the program.
func (p *Process) Read(b []byte) (int, error) { return p.out.Read(b) }

// Write sends input, and waits while the console does not read it.
func (p *Process) Write(b []byte) (int, error) { return p.in.Write(b) }

// Resize tells the program a new size.
func (p *Process) Resize(size Size) {
	for {
		select {
		case p.sizes <- coord(size):
			return
		case <-p.sizes:
		}
	}
}

// Hangup makes Read end.
func (p *Process) Hangup() { p.hangup.Do(func() { close(p.hungUp) }) }

// The reader calls Wait after Read has ended. It returns the program's status.
func (p *Process) Wait() int {
	defer p.family.Release()
	defer p.in.Close()
	defer p.out.Close()
	p.Hangup()
	return <-p.status
}

// Foreground describes the console program that the first one has started, or else the first. Windows does
// not tell who reads the console, nor in which mode.
func (p *Process) Foreground() Job {
	for _, id := range p.family.Members() {
		if id != p.pid && isConsoleChild(id, p.pid) {
			return Job{ID: id}
		}
	}
	return Job{ID: p.pid, Leader: true}
}

func isConsoleChild(id, parent int) bool {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(id))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(process) //nolint:errcheck // the handle is valid
	var basic windows.PROCESS_BASIC_INFORMATION
	var image struct { // SECTION_IMAGE_INFORMATION
		_         [4]uintptr
		subsystem uint32
		_         [7]uint32
	}
	query := func(class int32, into unsafe.Pointer, size uintptr) bool {
		return windows.NtQueryInformationProcess(process, class, into, uint32(size), nil) == nil
	}
	return query(windows.ProcessBasicInformation, unsafe.Pointer(&basic), unsafe.Sizeof(basic)) &&
		int(basic.InheritedFromUniqueProcessId) == parent &&
		query(windows.ProcessImageInformation, unsafe.Pointer(&image), unsafe.Sizeof(image)) &&
		image.subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_CUI
}
