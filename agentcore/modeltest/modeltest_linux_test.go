package modeltest

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hearth/internal/testkit/scripted"
	"hearth/sessions/runner"
)

func TestEachQuestionHasItsAnswer(t *testing.T) {
	solutions := []string{
		"grep port etc/billing/service.ini", "grep -c WARN worker.log", "find . -type f -printf '%s %f\n' | sort -n | tail -n 1",
		"cut -d' ' -f1 logins.txt | sort | uniq -c | sort -n | tail -n 1", "grep -r fatal logs",
		"awk -F, '{s+=$2} END {print s}' stock.csv",
	}
	for i, q := range questions() {
		dir := t.TempDir()
		if err := writeFiles(dir, q.files); err != nil {
			t.Fatal(err)
		}
		var output strings.Builder
		_, err := confined{}.Run(t.Context(), runner.Command{Line: solutions[i], Dir: dir}, &output)
		if err != nil || !q.isRight(output.String()) || q.isRight("It is 1"+q.want+"0.") {
			t.Errorf("%s: got %q and %v, want %s", q.goal, output.String(), err, q.want)
		}
	}
}

func TestCommandsCannotWrite(t *testing.T) {
	dir := t.TempDir()
	status, err := confined{}.Run(t.Context(), runner.Command{Line: "touch made", Dir: dir}, io.Discard)
	if _, missing := os.Stat(filepath.Join(dir, "made")); err != nil || status == 0 || missing == nil {
		t.Errorf("touch ended with %d and %v", status, err)
	}
}

func TestRunScoresEveryQuestion(t *testing.T) {
	// The model reads the first question's file, repeats the port, and gives up on the rest.
	var server *scripted.Server
	replies := []scripted.Reply{
		scripted.Say(`{"action":"run_commands","summary":"Looking.","commands":[{"command":"grep -r port etc/billing","purpose":"read"}]}`),
		func(w http.ResponseWriter, r *http.Request) {
			port := regexp.MustCompile(`port = 7\d+`).FindString(server.Requests()[1].Body)
			scripted.Say(`{"action":"done","summary":"Done.","answer":"It has `+port+`."}`)(w, r)
		},
	}
	for range 30 {
		replies = append(replies, scripted.Say(`{"action":"done","summary":"Done.","answer":"I do not know."}`))
	}
	models, started := scripted.Gateway(t, replies...)
	server = started
	results, err := Run(t.Context(), models, "", Progress{func(int, int) {}, func(Result) {}})
	if err != nil || len(results) != len(questions()) {
		t.Fatalf("got %d results and %v", len(results), err)
	}
	if !results[0].Right {
		t.Errorf("got %+v", results[0])
	}
	for _, r := range results[1:] {
		if r.Right || !strings.Contains(r.Answer, "I do not know") {
			t.Errorf("got %+v", r)
		}
	}
}

func TestABrokenServerIsNoScore(t *testing.T) {
	models, _ := scripted.Gateway(t, scripted.Fail(401, "bad key"))
	if results, err := Run(t.Context(), models, "", Progress{func(int, int) {}, func(Result) {}}); err == nil || len(results) > 0 {
		t.Errorf("got %+v and %v", results, err)
	}
}
