package cli

import "testing"

func TestExplain(t *testing.T) { runScripts(t, "explain", nil) }
