//go:build !linux || !(amd64 || arm64)

package runner

import "errors"

var errNoSandbox = errors.New("only Linux on x86-64 and ARM64 has one")

// Sandbox names what keeps a Sandboxed command on this computer from writing, or says why nothing does.
func Sandbox() (name string, err error) { return "", errNoSandbox }

func confined(string, Access, func() error) error { return errNoSandbox }
