package runner

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// sessionMembers finds the processes that left the leader's group but not its session, as timeout(1) does.
func sessionMembers(leader int) []int {
	var members []int
	entries, _ := os.ReadDir("/proc") // without /proc, the group alone is signalled
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if session, err := unix.Getsid(pid); err == nil && session == leader {
				members = append(members, pid)
			}
		}
	}
	return members
}
