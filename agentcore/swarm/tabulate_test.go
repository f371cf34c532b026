package swarm

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"hearth/agentcore/export"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
)

func TestAnswersInProseBecomeATableThatCanBeFollowedUp(t *testing.T) {
	f := realFleet(t)
	server := scripted.Start(
		says("The disk is **41%** full."), says("Usage stands at 41 percent | fine."), says("Nearly full: 97% used."),
		scripted.Fail(http.StatusForbidden, "not now"),
		scripted.Say(`{"columns":["Disk used"]}`),
		scripted.Say(`{"rows":[{"answer":1,"Disk used":"41%"},{"answer":2,"Disk used":"41%"},{"answer":3,"Disk used":"97%"}]}`),
		says("Old logs."),
	)
	t.Cleanup(server.Close)
	must(t, f.Core.Profiles.Add(profile.Profile{Name: "scripted", Provider: profile.OpenAI, URL: server.URL, Model: "m"}))
	s := f.start(Spec{Hosts: []string{"h0", "h1", "dead", "h2"}, Goal: "how full is the disk?", Parallel: 1})
	status := f.ends(s, "done, done, failed, done")
	if _, err := f.Tabulate(t.Context(), status.ID, "", nil); err == nil || !status.WantsTable() {
		t.Fatal("a failed request made a table")
	}
	_, err := f.Tabulate(t.Context(), status.ID, "", nil)
	must(t, err)
	saved, err := f.Load(status.ID)
	must(t, err)
	if want := "Disk used: 41% on 2 hosts, but 97% on h2. No answer from dead."; saved.Table.Summary != want {
		t.Errorf("the summary is %q", saved.Table.Summary)
	}
	for format, want := range map[export.Format]string{
		export.Markdown: "| Host | Disk used | Remark |\n|---|---|---|\n| h2 | 97% | outlier, unverified |\n| dead |  | failed: ",
		export.Text:     "  h1    41 percent  unverified\n", export.CSV: "Nearly full: 97% used.,97%\n", export.JSON: `"value": "97%"`,
		export.ASCIIDoc: "|===\n| Host | Disk used", export.PDF: "%PDF",
	} {
		var file strings.Builder
		if err := saved.Export(&file, format); err != nil || !strings.Contains(file.String(), want) {
			t.Errorf("%s: %v\n%s", format.Title(), err, &file)
		}
	}
	if found, err := f.Search(t.Context(), "NEARLY h1"); len(found) != 1 {
		t.Errorf("the search found %v, %v", found, err)
	}

	f.ends(f.start(saved.FollowUp("why?", []int{3})), "done")
	requests := server.Requests()
	if last := requests[len(requests)-1].Body; !strings.Contains(last, "Nearly full") || strings.Contains(last, "41 percent") {
		t.Errorf("the follow-up was sent as %s", last)
	}

	s.Restart(0)
	s.Wait()
	saved, err = f.Load(status.ID)
	if err != nil || saved.Table != nil {
		t.Errorf("the table outlasted its answers: %v", err)
	}
}

func TestATableTakesNoAnswerToACloudThatItsHostDidNotUse(t *testing.T) {
	f := realFleet(t)
	for _, name := range []string{"cloud", "other", "mine"} {
		must(t, f.Core.Profiles.Add(profile.Profile{
			Name: name, Provider: profile.OpenAI, URL: "http://127.0.0.1/v1", Model: "m", Trusted: name == "mine",
		}))
	}
	for used, want := range map[string]string{"cloud cloud": "cloud", "cloud mine": "mine", "cloud other": "", "cloud ": "", " ": ""} {
		var saved Saved
		for i, name := range strings.Split(used, " ") {
			saved.Rows = append(saved.Rows, Row{Host: fmt.Sprint(i), State: Done, Profile: name})
		}
		if got, err := f.CommonProfile(saved); got != want || errors.Is(err, ErrNoCommonProfile) != (want == "") {
			t.Errorf("%q: got %q, %v", used, got, err)
		}
	}
}
