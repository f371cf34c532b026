package agentpanel

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"hearth/agentcore"
	"hearth/agentcore/export"
	"hearth/agentcore/history"
	"hearth/gui/internal/exporting"
	"hearth/gui/internal/future"
)

// ExportDialog returns the dialog that writes the given stored runs to a file. Without ids it writes all of them.
func ExportDialog(core *agentcore.Core, queue *future.Queue, ids ...string) *exporting.Dialog {
	d := &exporting.Dialog{
		Title: "Export all stored runs", Text: "With output, diffs, reasoning, times and tokens. Recognised secrets are masked.",
		Name: "hearth-runs", Formats: export.Formats(), Queue: queue,
		Write: func(w io.Writer, format export.Format) error {
			runs, err := load(core.History, ids)
			if err != nil {
				return err
			}
			return export.Write(w, format, core.Gateway.MaskerFor(nil), runs...)
		},
	}
	if len(ids) == 1 {
		d.Title, d.Name = "Export this run", "hearth-run-"+ids[0]
	} else if len(ids) > 1 {
		d.Title = fmt.Sprintf("Export %d runs", len(ids))
	}
	return d
}

func load(history *history.History, ids []string) (runs []history.StoredRun, _ error) {
	if len(ids) == 0 {
		all, err := history.List()
		if err != nil {
			return nil, err
		} else if len(all) == 0 {
			return nil, errors.New("no run is stored yet; type agent and a goal at a prompt")
		}
		for _, run := range slices.Backward(all) {
			ids = append(ids, run.ID)
		}
	}
	for _, id := range ids {
		run, err := history.Load(id)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}
