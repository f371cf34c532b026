// Hearth is a fast terminal with an agent that runs on the user's computer.
package main

import (
	"context"
	"os"

	"hearth/cmd/hearth/internal/cli"
	"hearth/gui"
	"hearth/sessions/typedssh"
)

func main() {
	if typedssh.Invoked(os.Args) {
		os.Exit(typedssh.Run(os.Args))
	}
	gui.Main(run)
}

func run() int {
	openWindow := func(ctx context.Context, w cli.Window) (int, error) { return gui.Run(ctx, gui.Options(w)) }
	return cli.Main(os.Args[1:], openWindow,
		cli.Check{Name: "build", Run: gui.CheckBuild},
		cli.Check{Name: "display", Run: gui.CheckDisplay},
		cli.Check{Name: "fonts", Run: gui.CheckFonts},
	)
}
