//go:build !patched

package gui

const patched = false
