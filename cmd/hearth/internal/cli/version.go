package cli

import (
	"runtime"
	"runtime/debug"
)

// release is the version number. The workflow that publishes a tag checks that the two agree.
const release = "0.1.0"

// version follows the name in --version. Scripts take its first word.
func version() string {
	line := release + " ("
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			if s.Key == "vcs.revision" {
				line += s.Value[:min(len(s.Value), 10)] + ", "
			}
		}
	}
	return line + runtime.Version() + ", " + runtime.GOOS + "/" + runtime.GOARCH + ")"
}
