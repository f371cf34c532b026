package journal

import (
	"context"
	"errors"
	"strings"
	"time"

	"hearth/agentcore/chat"
	"hearth/agentcore/web"
	"hearth/inference"
)

const question = "This is the journal of a terminal session. Summarize it for a colleague, in a few short points: " +
	"what was done, what was changed, what failed, and what is left open. Say only what the journal shows."

// Summary is a model's summary of a journal. It is safe to display.
type Summary struct {
	Text    string    `json:"text"`
	Time    time.Time `json:"time"`
	Profile string    `json:"profile"`
	// Covers is the journal's Updated time when it was summarised.
	Covers time.Time `json:"covers"`
	// Notes say, for example, that the model saw only a part.
	Notes []string `json:"notes,omitempty"`
}

// About says who wrote the summary of a journal, and what it lacks.
func (s Summary) About(of Info) string {
	parts := append([]string{"By " + s.Profile + ", " + s.Time.Local().Format("2 Jan 15:04")}, s.Notes...)
	if of.Updated.After(s.Covers) {
		parts = append(parts, "more was recorded since")
	}
	return strings.Join(parts, " · ")
}

// Summarize asks the profile of the journal's host, or else of the journal role, and keeps the
// answer in place of any earlier one. profile may be empty; retracts and on are as in a chat.AnswerOptions.
func (s Store) Summarize(ctx context.Context, j Journal, profile string, retracts bool, on func(inference.Event)) (Summary, error) {
	record := j.Text()
	if strings.TrimSpace(record) == "" {
		return Summary{}, errors.New("the journal is empty, so there is nothing to summarize")
	}
	masker, err := s.Core.Gateway.Masker()
	if err != nil {
		return Summary{}, err
	}
	c := s.chats().New(chat.Info{Profile: profile, Host: j.Host})
	c.Add(chat.Exchange{Question: question, Attachments: []chat.Attachment{{Name: "The journal", Text: record}}})
	options := chat.AnswerOptions{Why: "journal summary", For: inference.ForJournal, Web: web.Off, Retracts: retracts, On: on}
	answer, err := c.Answer(ctx, options)
	if err != nil {
		return Summary{}, err
	}
	if len(answer.Sources) > 0 {
		answer.Notes = append(answer.Notes, "sent along: "+answer.Sources.Summary())
	}
	summary := Summary{masker.Text(strings.TrimSpace(answer.Text)), time.Now(), answer.Profile, j.Updated, answer.Notes}
	return summary, writeJSON(s.path(j.ID, summaryFile), summary)
}
