// Package clip writes and reads the clipboard and the primary selection.
//
// The primary selection needs the Gio patches in third_party/gio, which the
// build tag "patched" announces. Without them Primary does nothing.
package clip

import (
	"io"
	"strings"

	"gioui.org/io/clipboard"
	"gioui.org/io/event"
	"gioui.org/io/transfer"
	"gioui.org/layout"
)

// textType is Gio's name for plain text.
const textType = "application/text"

// Selection names a place that holds copied text.
type Selection uint8

// The selections.
const (
	Clipboard Selection = iota
	Primary             // what was last selected; the middle button pastes it
)

// Write puts text in a selection.
func Write(gtx layout.Context, s Selection, text string) {
	cmd := clipboard.WriteCmd{Type: textType, Data: io.NopCloser(strings.NewReader(text))}
	if s == Primary {
		writePrimary(gtx, cmd)
		return
	}
	gtx.Execute(cmd)
}

// Request asks for a selection's text. It reaches tag in a later frame, as an
// event that Filter matches.
func Request(gtx layout.Context, s Selection, tag event.Tag) {
	cmd := clipboard.ReadCmd{Tag: tag}
	if s == Primary {
		readPrimary(gtx, cmd)
		return
	}
	gtx.Execute(cmd)
}

// Filter matches the answer to a Request. Ask for it in every frame.
func Filter(tag event.Tag) event.Filter { return transfer.TargetFilter{Target: tag, Type: textType} }

// Text returns the text in an event that Filter matched. It reports false for
// any other event, and for an empty selection.
func Text(e event.Event) (string, bool) {
	data, ok := e.(transfer.DataEvent)
	if !ok {
		return "", false
	}
	r := data.Open()
	defer r.Close()
	text, err := io.ReadAll(r)
	return string(text), err == nil && len(text) > 0
}
