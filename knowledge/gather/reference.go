package gather

import (
	"context"
	"fmt"

	"hearth/knowledge/memory"
	"hearth/sessions/runner"
)

// ReadReference returns a reference file as it is now, and its text.
func ReadReference(ctx context.Context, machine runner.Runner, r memory.Reference) (_ memory.Reference, text string, _ error) {
	data, err := machine.ReadFile(ctx, r.Path, memory.MaxReference)
	if err == nil {
		r, text, err = r.Read(data)
	}
	if err != nil {
		return r, "", fmt.Errorf("the reference file %s, which must be text of at most %d KiB: %w", r.Name(), memory.MaxReference>>10, err)
	}
	return r, text, nil
}

// ReferenceState says in a few words whether a file is still as it was approved. It never logs in to a host.
func ReferenceState(ctx context.Context, r memory.Reference) string {
	if r.Host != "" {
		return "checked at each run"
	}
	switch now, _, err := ReadReference(ctx, runner.Local{}, r); {
	case err != nil:
		return "unreadable, not sent"
	case now.Digest != r.Digest:
		return "changed, not sent"
	}
	return "unchanged"
}
