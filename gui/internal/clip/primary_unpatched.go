//go:build !patched

package clip

import (
	"gioui.org/io/clipboard"
	"gioui.org/layout"
)

func writePrimary(layout.Context, clipboard.WriteCmd) {}

func readPrimary(layout.Context, clipboard.ReadCmd) {}
