package agentcmd

import (
	"strings"
	"testing"

	"hearth/agentcore/event"
	"hearth/agentcore/tool"
)

func TestTheAnswerComesBeforeTheQuestionAboutJobs(t *testing.T) {
	var screen strings.Builder
	dialogue := NewDialogue(NewProgress(&screen), strings.NewReader("s\n"), false)
	choice := dialogue.SettleJobs(t.Context(), event.JobsLeft{Answer: "It listens on 8443."})
	if choice != tool.StopJobs || !strings.HasPrefix(screen.String(), "It listens on 8443.\nStill running") {
		t.Errorf("chose %v after %q", choice, screen.String())
	}
}
