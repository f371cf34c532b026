package schedule

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"hearth/internal/replace"
)

// UnitName is the name of the systemd user unit.
const UnitName = "hearth-schedule.service"

// Unit returns a systemd user unit that has program serve the jobs of the home that this process uses.
func Unit(program string) string {
	quote := func(word string) string { return strconv.Quote(strings.ReplaceAll(word, "%", "%%")) }
	var environment strings.Builder
	for _, name := range []string{"HEARTH_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "HEARTH_POLICY", "PATH"} {
		value := os.Getenv(name)
		if value == "" {
			continue
		}
		if absolute, err := filepath.Abs(value); err == nil && strings.HasPrefix(name, "HEARTH_") {
			value = absolute
		}
		fmt.Fprintf(&environment, "Environment=%s\n", quote(name+"="+value))
	}
	return fmt.Sprintf(`[Unit]
Description=Hearth's scheduled jobs

[Service]
ExecStart=%s schedule serve
%sRestart=on-failure
RestartSec=30
KillMode=mixed

[Install]
WantedBy=default.target
`, quote(program), &environment)
}

// InstallUnit writes Unit where systemd looks for the user's own, and returns its path.
func InstallUnit(program string) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "systemd", "user", UnitName)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, replace.WriteFile(path, []byte(Unit(program)), replace.Options{Overwrite: true})
}
