package event

import "testing"

func TestWhoNamesThePlaceAsTheUserKnowsIt(t *testing.T) {
	for place, want := range map[string]string{
		"":                           "root@ip-10-0-0-5",
		"web-prod":                   "root on web-prod",
		"root on web-prod":           "root on web-prod",
		"root@web-prod":              "root@web-prod",
		"container":                  "root on container",
		"container shop on web-prod": "root in container shop on web-prod",
		"db through web-prod":        "root on db through web-prod",
	} {
		if got := (Approval{User: "root", Host: "ip-10-0-0-5", Place: place}).Who(); got != want {
			t.Errorf("%q gives %q, want %q", place, got, want)
		}
	}
}
