//go:build !patched

package controller

// optionAsMeta does nothing without the Gio patches: unpatched Gio always lets Option type characters.
func optionAsMeta(bool) {}
