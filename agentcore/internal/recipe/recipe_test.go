package recipe

import (
	"strings"
	"testing"
)

func TestAGoalGetsTheRecipesOfItsSubject(t *testing.T) {
	for goal, want := range map[string]string{
		"why did nginx fail?":                "journalctl",
		"What is using port 8080?":           "ss -ltnp",
		"the DISK is full":                   "df -h",
		"how many Python files mention TODO": "grep -l",
	} {
		if got := strings.Join(For(goal, Subject{}), "\n"); !strings.Contains(got, want) {
			t.Errorf("%s gets:\n%s", goal, got)
		}
	}
	if got := For("say hello", Subject{}); got != nil {
		t.Errorf("%q", got)
	}
}

func TestARecipeGetsOnlyAPlainFolder(t *testing.T) {
	for folder, want := range map[string]string{"./src": "find ./src -type f -name '*.go' ", "./x; reboot": "find DIR "} {
		if got := For("count the `.go` files", Subject{Folder: folder}); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s: %q", folder, got)
		}
	}
}
