package gate

import "testing"

// FuzzCheck holds that no line is read-only once a command that changes something follows it, or its output goes to a file.
func FuzzCheck(f *testing.F) {
	for _, seed := range []string{
		"ls -la | sort -k5 -n", `find . -name '*.go' -exec grep -n "$HOME" {} +`, "for f in *.log; do wc -l \"$f\"; done",
		"awk -F: '{print $1}' /etc/passwd", "sed -n '1,5p;s/a/b/' x", "cat <<E\n$(id)\nE",
		"git -C . log --oneline", "[[ -f a ]] && echo ${a:-b} $((1+2))",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if Check(line).Level != ReadOnly {
			return
		}
		for _, changing := range []string{line + "\n\nrm -r data", "rm -r data; " + line, "{ " + line + "\n\n} >data"} {
			if Check(changing).Level == ReadOnly {
				t.Errorf("%q counts as read-only", changing)
			}
		}
	})
}
