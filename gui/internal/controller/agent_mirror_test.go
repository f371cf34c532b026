package controller

import "testing"

func TestMirroredAnswerHasNoMarkup(t *testing.T) {
	for markdown, want := range map[string]string{
		"# Cause\nPort **80** is in `use`.\nSee [the log](http://a/b) or <http://c>.": "Cause\n\n" +
			"Port 80 is in use.\nSee the log (http://a/b) or http://c.",
		"1. one\n2. two\n\n> note":                         "1. one\n2. two\n\n│ note",
		"Run:\n```sh\nls **/*.go `pwd`\n  wc\n```\nDone.":  "Run:\n\nls **/*.go `pwd`\n  wc\n\nDone.",
		"| file | size |\n|---|---|\n| `a.log.1` | 2 GB |": "file     size\na.log.1  2 GB",
		"Restart it [R1].":                                 "Restart it [R1].",
		"my_file_name is 2 * 3 and password=***":           "my_file_name is 2 * 3 and password=***",
	} {
		if got := withoutMarkup(markdown); got != want {
			t.Errorf("%q became %q", markdown, got)
		}
	}
}
