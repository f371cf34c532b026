package controller

import "testing"

func TestAGoalMayNameItsProfile(t *testing.T) {
	for line, want := range map[string][2]string{
		"--profile big  why is it slow?": {"big", "why is it slow?"},
		"--profile=big why":              {"big", "why"},
		`--profile "My cloud" it's slow`: {"My cloud", "it's slow"},
		"--profile big":                  {"big", ""},
		"--profiles are what?":           {"", "--profiles are what?"},
		"what does --profile do?":        {"", "what does --profile do?"},
	} {
		if profile, goal := namedProfile(line); [2]string{profile, goal} != want {
			t.Errorf("%q gives %q and %q", line, profile, goal)
		}
	}
}

func TestALineMayStartAfresh(t *testing.T) {
	type options struct {
		goal, profile string
		fresh         bool
	}
	for line, want := range map[string]options{
		"--new":                     {fresh: true},
		"--new  why?":               {"why?", "", true},
		"--new --profile big why?":  {"why?", "big", true},
		"--profile=big --new why?":  {"why?", "big", true},
		"--newer files are which?":  {goal: "--newer files are which?"},
		"what does git --new mean?": {goal: "what does git --new mean?"},
	} {
		var got options
		got.goal, got.profile, got.fresh = lineOptions(line)
		if got != want {
			t.Errorf("%q gives %+v", line, got)
		}
	}
}
