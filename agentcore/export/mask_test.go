package export

import (
	"regexp"
	"strings"
	"testing"

	"hearth/agentcore/history"
	"hearth/inference/mask"
)

func TestAnOldRunIsMaskedByTodaysRules(t *testing.T) {
	var run history.StoredRun
	run.Goal = "bill CUST-42 with\ndb:5432:app:app:walnut7Tree"
	var out strings.Builder
	err := Write(&out, JSON, &mask.Masker{Pattern: regexp.MustCompile(`CUST-\d+`)}, run)
	if err != nil || !strings.Contains(out.String(), `bill *** with\ndb:5432:app:app:***`) {
		t.Errorf("%s, %v", &out, err)
	}
}
