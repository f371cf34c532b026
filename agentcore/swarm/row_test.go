package swarm

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"

	"hearth/agentcore/export"
)

func TestCompare(t *testing.T) {
	agent := func(host, answer string) Row { return Row{Host: host, State: Done, Output: answer, Run: "run"} }
	script := func(host string, sum uint32) Row { return Row{Host: host, State: Done, Output: "key=***", Sum: sum} }
	dead := func(host string) Row { return Row{Host: host, State: Failed, Reason: "refused"} }
	for want, rows := range map[string][]Row{
		"e! b! acd": {
			agent("a", "Nginx 1.2."), agent("b", "nginx 1.3"), agent("c", "nginx  1.2"),
			agent("d", "nginx\n1.2"), dead("e"), {Host: "f", State: Working},
		},
		"c! ab":      {dead("a"), dead("b"), agent("c", "up")},
		"de a b c":   {agent("a", "1"), agent("b", "2"), agent("c", "3"), dead("d"), dead("e")},
		"ac bd":      {script("a", 1), script("b", 2), script("c", 1), script("d", 2)},
		"b a cd":     {agent("a", "up"), dead("b"), {Host: "c", State: NotStarted}, {Host: "d", State: NotStarted}},
		"everywhere": {agent("every", "x"), agent("where", "x")},
	} {
		var got []string
		for _, g := range Compare(rows) {
			got = append(got, strings.Join(g.Hosts, "")+map[bool]string{true: "!"}[g.Outlier])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("want %s, got %v", want, got)
		}
	}
}

func TestSlow(t *testing.T) {
	for want, times := range map[string][]float64{"---!": {4, 5, 6, 11}, "----": {0.1, 0.1, 0.1, 1.5}, "-!": {1, 61}, "--": {1, 30}} {
		rows, got := make([]Row, len(times)), ""
		for i := range rows {
			rows[i] = Row{State: Done, Seconds: times[i]}
		}
		markSlow(rows)
		for _, r := range rows {
			got += map[bool]string{true: "!", false: "-"}[r.Slow]
		}
		if got != want {
			t.Errorf("%v: want %s, got %s", times, want, got)
		}
	}
}

func TestAHostsTextIsNoFormula(t *testing.T) {
	var out bytes.Buffer
	must(t, Saved{Rows: []Row{{Host: "a", State: Done, Output: " =1+1\n\"two\", three\n"}}}.Export(&out, export.CSV))
	lines, err := csv.NewReader(&out).ReadAll()
	if err != nil || len(lines) != 2 || lines[1][6] != "' =1+1\n\"two\", three" {
		t.Errorf("%q, %v", lines, err)
	}
}
