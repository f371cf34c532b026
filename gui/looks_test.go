//go:build patched

package gui

import (
	"strings"
	"testing"

	"hearth/internal/testkit/xvfb"
)

func TestTheHistoryInsertsACommandWithoutRunningIt(t *testing.T) {
	const succeeded = 0x7fc98f // the dot of a row in the picker
	d := newDesk(t)
	d.open()
	d.Type("echo again >>tally\n")
	xvfb.Wait(t, "the command in the history", func() bool {
		listing, _ := d.command("history", "--json").Output()
		return strings.Contains(string(listing), `>>tally","exit":0`)
	})
	d.Key("ctrl+alt+r")
	d.see(succeeded)
	d.Key("Return")
	d.seeNo(succeeded)
	d.Type("; echo edited >>tally\n")
	d.awaitFile("tally", "again\nagain\nedited\n")
}

func TestASchemeIsPreviewedInTheWholeWindow(t *testing.T) {
	const hearthPanel, ayuBackground = 0x1b1e25, 0x0b0e14
	d := newDesk(t)
	d.write(".hearth/config.toml", "[keys]\nchoose_scheme = 'f2'\n")
	d.open()
	preview := func() {
		d.Key("F2")
		d.see(0x7fc98f) // a swatch
		d.Type("ayu dark")
		d.seeNo(hearthPanel)
	}
	preview()
	d.Key("Escape")
	d.see(hearthPanel)
	d.seeNo(ayuBackground)
	preview()
	d.Key("Return")
	d.awaitFile(".hearth/config.toml", "[keys]\nchoose_scheme = 'f2'\n\n[appearance]\ntheme = \"dark\"\nscheme = \"ayu\"\n")
	d.see(ayuBackground)
}
