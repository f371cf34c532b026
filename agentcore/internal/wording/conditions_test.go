package wording

import "testing"

func TestAnIgnoredConditionIsNamed(t *testing.T) {
	for _, c := range []struct{ goal, line, want string }{
		{`How many rows lack a price? Skip rows that contain "n/a".`, `grep -c n/a f`, "no command leaves out n/a"},
		{`Count the users whose shell does not end with 'nologin'`, `grep -vc nologin /etc/passwd`, ""},
		{`Count the users whose shell does not end with 'nologin'`, `wc -l /etc/passwd`, "no command leaves out nologin"},
		{`how many clients got a 502 response?`, `cut -d' ' -f1 access.log | sort -u | wc -l`, "no command looks for 502"},
		{`how many clients got the status code 502?`, `awk '$9 == 502 {print $1}' access.log | sort -u | wc -l`, ""},
		{`Count the peers in the range "10.8.x.x"`, `grep -c '10\.8\.' peers`, ""},
		{`Ignoring case, count the lines with the word "Timeout"`, `grep -ic timeout log`, ""},
		{`Do not guess. Count the lines that contain "WARN:"`, `grep -c WARN log`, ""},
		{`Each line has the format "name age". How many are there?`, `wc -l people`, ""},
	} {
		got := ""
		for _, condition := range Conditions(c.goal) {
			got += condition.Ignored([]string{c.line})
		}
		if got != c.want {
			t.Errorf("%s, %s: got %q", c.goal, c.line, got)
		}
	}
}
