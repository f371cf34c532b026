package survey

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestSecretFileBehindALinkOrAVariable(t *testing.T) {
	dir := t.TempDir()
	shell := func(line string) string {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %s", line, output)
		}
		return string(output)
	}
	shell("mkdir .aws docs; touch .aws/config .env plain; ln -s ../.env docs/notes; ln -s .aws cloud; ln -s plain other")
	for line, want := range map[string]bool{
		"cat docs/notes": true, "head docs/*": true, "cat cloud/config": true, "grep -R a docs": true, `find docs -exec cat {} +`: true,
		`d=.aws; cat "$d/config"`: true, `for f in plain .env; do cat "$f"; done`: true,
		"cat other": false, "ls -l docs/notes": false, "grep -r a docs": false, `f=plain; cat "$f"`: false,
	} {
		found := SecretFile(line, dir) != ""
		for _, sweep := range Sweeps(line, dir) {
			found = found || slices.ContainsFunc(strings.Fields(shell(sweep.Listing())), sweep.Reaches)
		}
		if found != want {
			t.Errorf("%s: %t", line, found)
		}
	}
}
