//go:build amd64 || arm64

package runner

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Sandbox names what keeps a Sandboxed command on this computer from writing, or says why nothing does.
//
// Landlock guards content and names, and a seccomp filter guards modes, owners, times and the network. A read-only mount in
// a user namespace would do both, but would show the model every disk as read-only and every other user as nobody.
func Sandbox() (name string, err error) { return probeSandbox() }

var probeSandbox = sync.OnceValues(func() (string, error) {
	abi, err := landlockABI()
	if err != nil {
		return "", fmt.Errorf("this kernel offers no Landlock (%w); use Linux 5.13 or later, with landlock in its lsm= list", err)
	}
	if err := confined("", 0, func() error { return nil }); err != nil {
		return "", err
	}
	return fmt.Sprintf("Landlock %d and seccomp", abi), nil
})

// confined calls start on a thread that can write only under scratch, if that is not empty.
// Its children inherit the limits. The thread stays locked, so it ends with the call.
func confined(scratch string, access Access, start func() error) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() == unix.Getpid() { // the main thread cannot exit; while it stays locked, the retry gets another thread
			defer runtime.UnlockOSThread()
			result <- confined(scratch, access, start)
			return
		}
		if err := restrictThread(scratch, access); err != nil {
			result <- fmt.Errorf("the sandbox cannot be set up: %w", err)
			return
		}
		result <- start()
	}()
	return <-result
}

// The versions of Landlock that can isolate a process from other processes. Older ones leave that to the seccomp filter.
const (
	abiScopes      = 6 // signals, and abstract Unix sockets
	abiUnixSockets = 9 // Unix sockets that have a path
)

// nameServices are the sockets through which any program looks up users and groups, as `ls -l` does.
var nameServices = []string{"/run/nscd", "/run/nslcd", "/run/systemd/userdb", "/var/lib/sss/pipes/nss", "/run/samba/winbindd"}

// landlockABI is a variable so that tests can stand in for an older kernel.
var landlockABI = func() (int, error) {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, errno
	}
	return int(abi), nil
}

// restrictThread makes the system calls itself, since Landlock's libraries restrict every thread of the process.
func restrictThread(scratch string, access Access) error {
	abi, err := landlockABI()
	if err != nil {
		return err
	}
	var writes uint64 = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_CHAR |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_MAKE_SYM
	if abi >= 3 {
		writes |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: writes}
	if abi >= abiScopes && access&Signals == 0 {
		attr.Scoped |= unix.LANDLOCK_SCOPE_SIGNAL
	}
	guardsSockets := abi >= abiUnixSockets && access&Sockets == 0
	if guardsSockets {
		attr.Scoped |= unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	}
	rules, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return fmt.Errorf("making Landlock's rules: %w", errno)
	}
	defer unix.Close(int(rules))
	if err := allow(rules, "/dev/null", unix.LANDLOCK_ACCESS_FS_WRITE_FILE); err != nil {
		return err
	}
	if guardsSockets {
		for _, path := range nameServices {
			_ = allow(rules, path, unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX) // most machines have few of them
		}
	}
	if scratch != "" {
		if err := allow(rules, scratch, writes); err != nil {
			return err
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up new privileges: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules, 0, 0); errno != 0 {
		return fmt.Errorf("applying Landlock's rules: %w", errno)
	}
	return applyFilter(callFilter(abi, access))
}

func allow(rules uintptr, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer unix.Close(fd)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, rules,
		unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return fmt.Errorf("%s: %w", path, errno)
	}
	return nil
}
