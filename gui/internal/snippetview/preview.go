package snippetview

import (
	"fmt"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/snippet/assist"
	"hearth/gui/internal/widget"
)

// needsPreview follows the setting chat.preview.
// Completion is meant to take a single key press, so it has a preview only if the text leaves this computer.
func (j *job) needsPreview(draft *assist.Draft) bool {
	leaves := draft.Profile.Masked() || draft.Fallback != ""
	switch j.sheet.screen.env.Config().Chat.Preview {
	case "never":
		return false
	case "cloud":
		return leaves
	}
	return leaves || j.action != assist.Complete
}

// preview shows the whole request, and sends it if the user agrees.
func (j *job) preview(draft *assist.Draft) {
	ui, asked := j.sheet.screen.env.UI, j.asked
	about := "This stays on this computer."
	if host := draft.Profile.Via; host != "" {
		about = "This goes to your trusted host " + host + "."
	}
	switch {
	case draft.Profile.Masked() && draft.Hidden == 0:
		about = fmt.Sprintf("This goes to the cloud profile %s. No secret was recognised.", draft.Profile.Name)
	case draft.Profile.Masked():
		secrets := english.Plural(draft.Hidden, "secret", "")
		about = fmt.Sprintf("This goes to the cloud profile %s, with %s hidden.", draft.Profile.Name, secrets)
	case draft.Fallback != "":
		about = fmt.Sprintf("This goes to the cloud profile %s if the model on this computer fails.", draft.Fallback)
	}
	if len(draft.Sources) > 0 {
		about += " It includes " + draft.Sources.Summary() + "."
	}
	box := &widget.TextBox{Height: 380}
	box.SetText(draft.Text)
	send := func(layout.Context) {
		if asked == j.asked {
			j.sendDraft(draft)
		}
	}
	dialog := &widget.Dialog{
		Title: j.action.Label(), Text: about, Width: 720, Body: box.Widget(ui), Default: "Send",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Send", Do: send}},
	}
	dialog.Open(ui)
}
