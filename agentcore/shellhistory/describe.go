package shellhistory

import (
	"path/filepath"
	"strings"
	"time"

	"hearth/internal/system"
	"hearth/internal/text"
)

// OneLine is the command for a row of a list, with a sign for each line break.
func (e Entry) OneLine() string {
	return text.Visible(strings.NewReplacer("\n", " ↵ ", "\t", " ").Replace(e.Command))
}

// Where is HOST:FOLDER, or a folder of this computer with ~ for the home folder.
func (e Entry) Where() string {
	if e.Host != "" {
		return e.Host + ":" + e.Dir
	}
	home, slash := system.Home(), string(filepath.Separator)
	if len(home) > 1 && strings.HasPrefix(e.Dir+slash, home+slash) {
		return "~" + e.Dir[len(home):]
	}
	return e.Dir
}

// Took is how long the command ran, rounded for display.
func (e Entry) Took() time.Duration {
	took := time.Duration(e.Seconds * float64(time.Second))
	switch {
	case took < time.Second:
		return took.Round(time.Millisecond)
	case took < time.Minute:
		return took.Round(time.Second / 10)
	}
	return took.Round(time.Second)
}
