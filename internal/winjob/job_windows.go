package winjob

import (
	"errors"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Job is a tree of processes. It is safe for concurrent use, also after Release.
type Job struct {
	mu     sync.Mutex
	handle windows.Handle // 0 once released
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// New returns an empty job. The processes of a tied one end with this process, however that ends.
func New(tied bool) (*Job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	j := &Job{handle: handle}
	if err := j.tie(tied); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(handle))
	}
	return j, nil
}

func (j *Job) tie(tied bool) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	var pin runtime.Pinner // the call takes its address as a number
	pin.Pin(&limits)
	defer pin.Unpin()
	// Without this flag, a program that asks to leave the job would not start.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	if tied {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	}
	_, err := windows.SetInformationJobObject(j.handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

// Start starts cmd in a tied job, without a console window. A cancel of its context ends the whole job.
func Start(cmd *exec.Cmd) (*Job, error) {
	j, err := New(true)
	if err != nil {
		return nil, err
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED
	if cmd.Cancel != nil {
		cmd.Cancel = func() error {
			j.Kill()
			return cmd.Process.Kill() // it may not have joined yet
		}
	}
	if err = cmd.Start(); err == nil {
		if err = j.Adopt(cmd.Process.Pid); err != nil {
			err = errors.Join(err, cmd.Process.Kill(), cmd.Wait())
		}
	}
	if err != nil {
		j.Release()
		return nil, err
	}
	return j, nil
}

// Adopt takes in a process that was created suspended, so that no child of it escapes, and lets it run.
func (j *Job) Adopt(pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME,
		false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // the handle is valid
	if err := windows.AssignProcessToJobObject(j.handle, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// use runs f unless the job is released.
func (j *Job) use(f func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.handle != 0 {
		f()
	}
}

// Members returns the ids of the first 256 processes.
func (j *Job) Members() (ids []int) {
	var list struct {
		assigned, listed uint32
		ids              [256]uintptr
	}
	var pin runtime.Pinner // the call takes its address as a number
	pin.Pin(&list)
	defer pin.Unpin()
	j.use(func() { // with more processes it reports an error, and fills the list all the same
		_ = windows.QueryInformationJobObject(j.handle, windows.JobObjectBasicProcessIdList,
			uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	})
	for _, id := range list.ids[:list.listed] {
		ids = append(ids, int(id))
	}
	return ids
}

// Kill ends every process.
func (j *Job) Kill() {
	j.use(func() { _ = windows.TerminateJobObject(j.handle, 1) }) // the handle has that right
}

// Release closes the job's handle. What still runs in it goes on.
func (j *Job) Release() {
	j.use(func() {
		_ = errors.Join(j.tie(false), windows.CloseHandle(j.handle)) // the handle is valid
		j.handle = 0
	})
}
