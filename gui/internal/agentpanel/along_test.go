package agentpanel

import (
	"slices"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/knowledge/gather"
)

func TestACitationOpensItsSourceAndIsNoLink(t *testing.T) {
	p := newPane(t)
	var opened []string
	p.services.OpenLink = func(target string) { opened = append(opened, target) }
	p.services.OpenSource = func(s gather.Source) { opened = append(opened, s.Path) }
	r := p.newRun(new(conversation), request{agent.Task{Goal: "restart billing"}, p.locate})
	r.apply(event.PromptContext{Sources: []gather.Source{{Mark: "R1", Path: "ops.md"}}})
	for _, link := range []string{"source R1", "source R2", "https://example.org"} {
		r.follow(link)
	}
	if !slices.Equal(opened, []string{"ops.md", "https://example.org"}) {
		t.Errorf("opened %q", opened)
	}
}
