//go:build !patched

package controller

// optionAsMeta needs a patch: Gio as it is published always lets Option type.
func optionAsMeta(bool) {}
