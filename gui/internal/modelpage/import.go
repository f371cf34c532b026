package modelpage

import (
	"context"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/internal/system"
)

// typedPath resolves a relative path from the home folder, because a window has no working folder.
func typedPath(typed string) string {
	return system.TypedPath(typed, system.Home())
}

func (p *Page) openImport() {
	field := &widget.Field{Label: "Path", Placeholder: "~/Downloads/model.gguf", Mono: true, Path: widget.Path{Kind: widget.AnyPath}}
	dialog := &widget.Dialog{
		Title: "Import a file", Width: 520, Body: field.Widget(p.ui), Focus: field.Tag(), Default: "Import",
		Text: "A GGUF model or an MLX folder is used where it lies. A release archive of llama.cpp is installed as the runtime.",
	}
	busy := false
	dialog.Actions = []widget.Action{{Label: "Cancel"}, {Label: "Import", KeepOpen: true, Do: func(layout.Context) {
		if strings.TrimSpace(field.Text()) == "" {
			field.Error = "Type the file's path."
			return
		} else if busy {
			return
		}
		path, digest := typedPath(field.Text()), ""
		busy = true
		page.Go(p.env, func(ctx context.Context) (added profile.Profile, err error) {
			if isArchive(path) {
				digest, err = p.in.ImportRuntime(ctx, path, "")
				return added, err
			}
			return p.in.Import(path, "")
		}, func(added profile.Profile, err error) {
			busy = false
			switch {
			case err != nil:
				field.Error = widget.Sentence(err.Error())
				return
			case digest != "":
				p.ui.Toast("Installed llama-server from the archive with the SHA-256 " + digest[:16] + "…")
				p.env.Changed()
			default:
				p.added(added, nil)
			}
			dialog.Close()
		})
	}}}
	dialog.Open(p.ui)
}
