//go:build unix && !linux

package runner

// sessionMembers has no process list to read here, so the group alone is signalled.
func sessionMembers(int) []int { return nil }
