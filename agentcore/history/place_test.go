package history

import (
	"testing"

	"hearth/sessions/route"
)

func TestARunsPlaceNamesItsRoute(t *testing.T) {
	root, web := route.AsUser(route.Sudo, "root"), route.Hop{Kind: route.Container, Name: "web"}
	for want, run := range map[string]RunInfo{
		"":                              {},
		"db-1":                          {Host: "db-1"},
		"root on this computer":         {Route: route.Route{root}},
		"root in container web on db-1": {Host: "db-1", Route: route.Route{web, root}},
	} {
		if got := run.Place(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
