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

func TestARecipeFitsTheFieldsOfItsFile(t *testing.T) {
	for line, want := range map[string]string{
		"ann | 3": `awk -F' *[|] *' '{s+=$N} END {print s}' its fields: $1=ann $2=3`,
		"ann:3":   `awk -F: '{s+=$N} END {print s}' its fields: $1=ann $2=3`,
		"12:00 3": `awk '{s+=$N} END {print s}' its fields: $1=12:00 $2=3`,
		"3":       `awk '{s+=$1} END {print s}' `,
	} {
		about := Subject{File: "./a", Sample: []string{line, line}}
		recipes := For("sum it", about)
		if got := recipes[0] + " " + Fields(recipes, about); !strings.HasSuffix(got, "cat ./a | "+want) {
			t.Errorf("%s: %s", line, got)
		}
	}
}

func TestARecipePicksTheRowsThatTheQuestionNames(t *testing.T) {
	rows := []string{"who,state,hours", "ann,Open,3", "bob,Done,4", "ann,Done,5", "x'; id; ',Open,1"}
	for goal, want := range map[string]string{
		"A state is open or done. How many tickets of Ann are done?": `awk -F, '$1=="ann" && $2=="Done"' ./t.csv | wc -l`,
		"What is the total for ann and bob that is open?":            `awk -F, '$2=="Open" {s+=$N}`,
		"How many tickets are not done?":                             "",
	} {
		got := strings.Join(For(goal, Subject{File: "./t.csv", Sample: rows[:2], Rows: rows}), "\n")
		if !strings.Contains(got, want) || want == "" && strings.Contains(got, "==") {
			t.Errorf("%s gets:\n%s", goal, got)
		}
	}
}

func TestARecipeNeverDeletesTheFilesToKeep(t *testing.T) {
	for goal, want := range map[string]string{
		"delete the .bak files, but keep the .csv ones": "'*.bak' -print -delete",
		"delete all files except the .csv ones":         "'PATTERN' -print -delete",
		"keep the .csv files and remove the rest":       "'PATTERN' -print -delete",
	} {
		if got := strings.Join(For(goal, Subject{}), "\n"); !strings.Contains(got, want) {
			t.Errorf("%s gets:\n%s", goal, got)
		}
	}
}
