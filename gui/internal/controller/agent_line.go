package controller

import "strings"

// lineOptions takes --new and --profile, in either order, off the start of a typed goal.
func lineOptions(line string) (goal, profile string, fresh bool) {
	cutNew := func() {
		if first, rest, _ := strings.Cut(line, " "); first == "--new" {
			line, fresh = strings.TrimSpace(rest), true
		}
	}
	cutNew()
	profile, line = namedProfile(line)
	cutNew()
	return line, profile, fresh
}

// namedProfile takes a leading --profile off a goal. A name with spaces is in quotes.
func namedProfile(line string) (profile, goal string) {
	rest, named := strings.CutPrefix(line, "--profile")
	if !named || !strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, "=") {
		return "", line
	}
	rest, end := strings.TrimSpace(rest[1:]), " "
	if strings.IndexAny(rest, `"'`) == 0 {
		rest, end = rest[1:], rest[:1]
	}
	profile, goal, _ = strings.Cut(rest, end)
	return profile, strings.TrimSpace(goal)
}
