//go:build patched

package controller

import "gioui.org/app"

// optionAsMeta says whether Option on a Mac is a modifier, or types characters.
func optionAsMeta(on bool) { app.OptionAsAlt.Store(on) }
