//go:build patched

package clip

import (
	"gioui.org/io/clipboard"
	"gioui.org/layout"
)

func writePrimary(gtx layout.Context, cmd clipboard.WriteCmd) {
	cmd.Primary = true
	gtx.Execute(cmd)
}

func readPrimary(gtx layout.Context, cmd clipboard.ReadCmd) {
	cmd.Primary = true
	gtx.Execute(cmd)
}
