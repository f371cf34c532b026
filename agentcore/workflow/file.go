package workflow

import (
	"io/fs"

	"hearth/agentcore"
	"hearth/internal/replace"
)

// Create writes the script to a file. Without overwrite it replaces none, and then fails with fs.ErrExist.
func (s Script) Create(core *agentcore.Core, path string, overwrite bool) error {
	if err := Clean(core, s.Language, s.Text); err != nil {
		return err
	}
	mode := fs.FileMode(0o700)
	if s.Language == Ansible {
		mode = 0o600
	}
	return replace.WriteFile(path, []byte(s.Language.File(s.Text)), replace.Options{Overwrite: overwrite, Mode: mode})
}
