package shellhistory

import (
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
	return system.AbbreviateHome(e.Dir)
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
