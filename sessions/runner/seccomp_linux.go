//go:build amd64 || arm64

package runner

import (
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// metadataCalls change a file in ways that Landlock does not see. io_uring would get round the whole filter.
var metadataCalls = append([]uint32{
	unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT, unix.SYS_TRUNCATE,
	unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_SETXATTRAT,
	unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR, unix.SYS_REMOVEXATTRAT, unix.SYS_IO_URING_SETUP,
}, olderMetadataCalls...)

// Offsets in struct seccomp_data. Of an argument, the filter reads the low 32 bits.
const (
	callNumber     = 0
	architecture   = 4
	firstArgument  = 16
	secondArgument = 24
	thirdArgument  = 32
)

const firstX32Call = 0x40000000

// A filter is a piece of a BPF program.
type filter = []unix.SockFilter

var (
	deny = filter{{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}}
	pass = filter{{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}}
)

func load(offset uint32) filter {
	return filter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

// when runs body if the loaded word equals value, and skips it otherwise. body must end with pass or deny.
func when(value uint32, body ...filter) filter {
	code := slices.Concat(body...)
	return append(filter{{Code: unix.BPF_JMP | unix.BPF_JEQ, K: value, Jf: uint8(len(code))}}, code...)
}

// callFilter denies the system calls that a version of Landlock leaves open, unless access allows them.
func callFilter(abi int, access Access) filter {
	program := slices.Concat(
		load(architecture), filter{{Code: unix.BPF_JMP | unix.BPF_JEQ, K: auditArch, Jt: 1}}, deny,
		load(callNumber), filter{{Code: unix.BPF_JMP | unix.BPF_JGE, K: firstX32Call, Jf: 1}}, deny,
	)
	for _, call := range metadataCalls {
		program = append(program, when(call, deny)...)
	}
	chattr := when(unix.SYS_IOCTL, load(secondArgument), when(unix.FS_IOC_SETFLAGS, deny), pass)
	program = slices.Concat(program, chattr, socketFilter(abi, access))
	if abi < abiScopes && access&Signals == 0 {
		program = append(program, signalFilter()...)
	}
	return append(program, pass...)
}

// socketFilter always passes netlink, which only reaches the kernel.
func socketFilter(abi int, access Access) filter {
	unixSockets, network := pass, pass
	var pairs filter
	if abi < abiUnixSockets && access&Sockets == 0 {
		unixSockets = deny
		// One of a pair of datagram sockets could still send to any path.
		const typeBits = 0xf
		keepType := filter{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: typeBits}}
		pairs = when(unix.SYS_SOCKETPAIR, load(secondArgument), keepType,
			when(unix.SOCK_STREAM, pass), when(unix.SOCK_SEQPACKET, pass), deny)
	}
	if access&Network == 0 {
		network = deny
	}
	sockets := when(unix.SYS_SOCKET, load(firstArgument), when(unix.AF_NETLINK, pass), when(unix.AF_UNIX, unixSockets), network)
	return slices.Concat(sockets, pairs)
}

// signalFilter cannot tell whose process a signal is for. It passes those to the sender's own process group, with which
// timeout(1) ends its command, and those that Go and the C library send between their threads.
func signalFilter() filter {
	const libcSetID = 33
	return slices.Concat(
		when(unix.SYS_KILL, load(firstArgument), when(0, pass), deny),
		when(unix.SYS_TGKILL, load(thirdArgument), when(uint32(unix.SIGURG), pass), when(libcSetID, pass), deny),
		when(unix.SYS_TKILL, deny),
		when(unix.SYS_RT_SIGQUEUEINFO, deny),
		when(unix.SYS_RT_TGSIGQUEUEINFO, deny),
		when(unix.SYS_PIDFD_SEND_SIGNAL, deny),
		when(unix.SYS_FCNTL, load(secondArgument), when(unix.F_SETOWN, deny), when(unix.F_SETOWN_EX, deny), pass), // SIGIO
	)
}

func applyFilter(code filter) error {
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return fmt.Errorf("applying the seccomp filter: %w", errno)
	}
	return nil
}
