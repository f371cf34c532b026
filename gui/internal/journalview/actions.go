package journalview

import (
	"context"

	"gioui.org/layout"

	"hearth/agentcore/journal"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/exporting"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/store/policy"
)

// summarizing is the state of a summary that is being written.
type summarizing struct {
	status string
	stop   func()
}

func (r *record) update(gtx layout.Context) {
	s, j := r.screen, r.Journal
	job := s.summaries[j.ID]
	r.summarize.Label = "Summarize"
	r.copy.Label = "Copy"
	r.export.Label = "Export…"
	r.remove.Label = "Delete…"
	r.summarize.Disabled = locked.Why(policy.Chat)
	r.summarize.Tooltip = "Sends the journal to the model that a chat would use"
	r.remove.Disabled = ""
	if job != nil {
		r.summarize.Label, r.summarize.Tooltip = "Stop", ""
	}
	if j.Recording {
		r.remove.Disabled = "Stop it in its pane first"
	}
	switch clicked := r.summarize.Clicked(gtx); {
	case clicked && job != nil:
		job.stop()
	case clicked:
		s.summarize(j)
	case r.copy.Clicked(gtx):
		page.Go(s.env, func(context.Context) (string, error) { return j.Text(), nil }, func(text string, _ error) {
			s.env.Post(func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, text) })
			s.env.UI.Toast("Copied the journal.")
		})
	case r.export.Clicked(gtx):
		dialog := &exporting.Dialog{
			Title: "Export this journal", Text: "With its summary, and the chats of its runs.", Name: "hearth-journal-" + j.ID,
			Formats: journal.Formats(), Write: j.Export, Queue: s.env.Queue,
		}
		dialog.Open(s.env.UI)
	case r.remove.Clicked(gtx):
		s.confirmRemove(j.Info)
	}
}

func (s *Screen) summarize(j journal.Journal) {
	job := &summarizing{status: "waiting for the model"}
	s.summaries[j.ID] = job
	job.stop = page.Go(s.env, func(ctx context.Context) (journal.Summary, error) {
		last := ""
		return s.store.Summarize(ctx, j, "", true, func(e inference.Event) {
			status := "writing the summary"
			if e.Kind == inference.EventStatus {
				status = e.Text
			}
			if status != last {
				last = status
				s.env.Post(func(layout.Context) { job.status = status })
			}
		})
	}, func(_ journal.Summary, err error) {
		delete(s.summaries, j.ID)
		s.env.Report(err)
		if err == nil && s.shown != nil && s.shown.ID == j.ID {
			s.shown.scroll = widget.Scroll{}
			s.reload(true)
		}
	})
}

func (s *Screen) confirmRemove(info journal.Info) {
	remove := func(layout.Context) {
		if job := s.summaries[info.ID]; job != nil {
			job.stop()
		}
		page.Go(s.env, func(context.Context) (struct{}, error) { return struct{}{}, s.store.Remove(info.ID) }, func(_ struct{}, err error) {
			s.env.Report(err)
			s.Show(info.ID) // it is gone, so this shows the newest journal
		})
	}
	dialog := &widget.Dialog{
		Title: "Delete the journal of " + info.Name() + "?",
		Text:  "Its copies of chats go with it. Saved chats and stored runs stay.", Default: "Cancel",
		Actions: []widget.Action{{Label: "Delete", Do: remove}, {Label: "Cancel"}},
	}
	dialog.Open(s.env.UI)
}
