package desktop

import (
	"context"
	"os/exec"
	"strings"
)

// prefersLight reads a macOS default that exists only while the appearance is dark.
func prefersLight(ctx context.Context) bool {
	style, _ := exec.CommandContext(ctx, "/usr/bin/defaults", "read", "-g", "AppleInterfaceStyle").Output()
	return strings.TrimSpace(string(style)) != "Dark"
}
