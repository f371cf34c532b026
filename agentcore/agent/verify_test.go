package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/internal/testkit/scripted"
)

func says(answer string) scripted.Reply {
	return scripted.Say(`{"action":"done","answer":"` + answer + `"}`)
}

func block(line string) scripted.Reply { return scripted.Say("```bash\n" + line + "\n```") }

// smallTrial has a model on the user's machine, whose server takes no tools.
func smallTrial(t *testing.T, replies ...scripted.Reply) *trial {
	tr := newTrial(t, replies...)
	tr.server.ScriptSentBackAnswers()
	p, err := tr.core.Profiles.Find("scripted")
	tr.check(err)
	p.Trusted = true
	tr.check(tr.core.Profiles.Update(p.Name, p))
	p, err = tr.core.Profiles.Find("scripted")
	tr.check(err)
	tr.check(tr.core.Profiles.SetNoTools(p))
	return tr
}

func TestAnInventedValueIsSentBackOnce(t *testing.T) {
	for second, unverified := range map[string]string{"8080": "", "456": "456"} {
		tr := newTrial(t, runs("cat shop.conf"), says("123"), says(second))
		tr.server.ScriptSentBackAnswers()
		tr.write("shop.conf", "listen 8080\n")
		if end := tr.expect(event.Done, 3); end.Answer != second || end.Unverified != unverified || end.Turns != 2 {
			t.Errorf("%+v", end)
		}
		tr.told(2, "no output shows 123")
	}
}

func TestAnAnswerStandsIfItsCheckFails(t *testing.T) {
	tr := newTrial(t, says("123"), scripted.Fail(400, "no"))
	tr.server.ScriptSentBackAnswers()
	if end := tr.core.Agent.Run(tr.ctx(), tr.Task); end.Outcome != event.Done || end.Answer != "123" || end.Unverified != "123" {
		t.Errorf("%+v", end)
	}
}

func TestAChangeIsCheckedBeforeItIsDone(t *testing.T) {
	tr := newTrial(t, runs("touch made"), done, runs("ls made"), done)
	tr.server.ScriptSentBackAnswers()
	tr.Mode = agent.ApproveAll
	tr.expect(event.Done, 4)
	tr.told(2, "check that your change worked")

	tr.events = nil
	tr.server.Add(runs("touch other"), done, done)
	tr.expect(event.Done, 7)
	if notices := all[event.Notice](tr.events); !strings.Contains(notices[len(notices)-1].Text, "did not check") {
		t.Errorf("%+v", notices)
	}
}

func TestAZeroAfterAnErrorIsNoResult(t *testing.T) {
	tr := newTrial(t, runs("cat nothing | wc -l"), says("0"))
	if end := tr.expect(event.Done, 2); end.Unverified != "0" {
		t.Errorf("%+v", end)
	}
	tr.told(1, "But cat failed")
}

func TestAUsageErrorBringsItsHelp(t *testing.T) {
	tr := newTrial(t, runs("ls --recurse"), done)
	tr.expect(event.Done, 2)
	tr.told(1, "From ls --help", "--recursive")
}

func TestAnEditThatBreaksAFileSaysSo(t *testing.T) {
	tr := newTrial(t, scripted.Say(`{"action":"needs_confirmation","edits":[{"path":"a.json","old":"","new":"[\n1,\n]"}]}`), done)
	tr.Mode = agent.ApproveAll
	tr.expect(event.Done, 2)
	tr.told(1, "does not parse as JSON, line 3")
}

func TestASmallModelIsShownWhatTheGoalNames(t *testing.T) {
	tr := smallTrial(t, block("true"), scripted.Say("ANSWER: none"))
	tr.check(os.MkdirAll(filepath.Join(tr.Dir, "srv", "old_logs"), 0o700))
	tr.write("srv/old_logs/a.log", "first\nsecond\nthird\nfourth\n")
	tr.write("prod.env", "hidden words\n")
	tr.check(os.Symlink("prod.env", filepath.Join(tr.Dir, "link.txt")))
	tr.Goal = "How many lines are in `old_logs`, prod.env, link.txt and '$(touch${IFS}made)'?"
	tr.expect(event.Done, 2)
	told := tr.told(0, "./srv/old_logs/a.log starts with:\nfirst\nsecond\n", "./prod.env is a file", "wc -l")
	if strings.Contains(told, "hidden words") || strings.Contains(told, "fourth") {
		t.Errorf("it was told %s", told)
	}
	tr.holds("made", "missing")
}

func TestNoFileIsReadUnaskedForACloudOrWhereEachStepAsks(t *testing.T) {
	cloud, strict := newTrial(t, done), smallTrial(t, done)
	strict.Mode = agent.ConfirmEach
	for _, tr := range []*trial{cloud, strict} {
		tr.write("notes.txt", "private words\n")
		tr.Goal = "what is in notes.txt?"
		tr.expect(event.Done, 1)
		if told := tr.told(0); strings.Contains(told, "private words") {
			t.Errorf("it was told %s", told)
		}
	}
}

func TestASmallModelsMistakesAreCaught(t *testing.T) {
	tr := smallTrial(t, scripted.Say("There are 7."), block("grep -c a ./*.txt | wc -l"), block("cat a.txt | grep A | wc -l"),
		block("find . -name *.txt -exec cat {} | grep -c a"), scripted.Say("ANSWER: 2"))
	tr.write("a.txt", "a\na\n")
	tr.Goal = "count a in the .txt files"
	if end := tr.expect(event.Done, 5); end.Answer != "2" || !strings.Contains(end.Unverified, "failed on the way") {
		t.Errorf("%+v", end)
	}
	tr.told(1, "You have not looked yet")
	tr.told(2, "Not run: grep -c prints one line a file")
	tr.told(3, "Nothing comes out of grep. It does get input")
	if ran := all[event.CommandStarted](tr.events); ran[1].Line != "find . -name '*.txt' -exec cat {} + | grep -c a" {
		t.Errorf("%+v", ran)
	}
}

func TestACommandThatChangesIsNeverRewritten(t *testing.T) {
	const line = `find . -name *.tmp -exec rm {}`
	tr := smallTrial(t, block(line))
	tr.expect(event.Declined, 1)
	if asked := all[event.Approval](tr.events); asked[0].Commands[0].Line != line {
		t.Errorf("%+v", asked)
	}
}

func TestASmallModelMakesTheChangeThatItDescribes(t *testing.T) {
	tr := smallTrial(t, block("cat app.conf"), scripted.Say("ANSWER: Replace the port."),
		scripted.Say("```edit app.conf\n-port = \"80\"\n+port = \"90\"\n```"), block("cat app.conf"), scripted.Say("ANSWER: It is 90."))
	tr.write("app.conf", "name = a\r\nport = \"80\"\r\n")
	tr.Goal, tr.Mode = "Set the port to 90.", agent.ApproveAll
	tr.expect(event.Done, 5)
	tr.told(2, "asks you to make a change")
	tr.holds("app.conf", "name = a\r\nport = \"90\"\r\n")
}

func TestASmallModelIsNotLeftToRunOn(t *testing.T) {
	runaway := scripted.Hang(scripted.Delta("```bash\nls" + strings.Repeat(" | sort", 40)))
	tr := smallTrial(t, runaway, scripted.Hang(scripted.Delta("```bash\necho $((2+2))\n```\nThis command")), scripted.Say("ANSWER: 4"))
	if end := tr.expect(event.Done, 3); end.Answer != "4" || len(all[event.CommandStarted](tr.events)) != 1 {
		t.Errorf("%+v", end)
	}
}

func TestASmallModelsZeroNeedsASecondCommand(t *testing.T) {
	zero := scripted.Say("ANSWER: 0")
	if end := smallTrial(t, block("ls | wc -l"), zero, zero).expect(event.Done, 3); !strings.Contains(end.Unverified, "one command") {
		t.Errorf("%+v", end)
	}
	if end := smallTrial(t, block("ls | wc -l"), zero, block("find . -type f | wc -l"), zero).expect(event.Done, 4); end.Unverified != "" {
		t.Errorf("%+v", end)
	}
}

func TestANumberFromAnInventedPatternIsCrossChecked(t *testing.T) {
	for third, unverified := range map[string]string{
		"grep -c 'b.' a.txt": "", "grep -c '.' a.txt": "no other command confirmed it",
		"grep -c '[b]' a.txt": "no other command confirmed it",
	} {
		tr := smallTrial(t, block("grep -c '[a]' a.txt"), block("grep -c '[b]' a.txt"), block(third), scripted.Say("ANSWER: 2"))
		tr.write("a.txt", "a\nb1\nb2\n")
		if end := tr.expect(event.Done, 4); end.Unverified != unverified {
			t.Errorf("%+v", end)
		}
		if fresh := tr.server.Requests()[2]; len(fresh.Messages) != 2 {
			t.Errorf("an attempt saw %+v", fresh.Messages)
		}
	}
}

func TestAnAttemptNeverChangesAnything(t *testing.T) {
	tr := smallTrial(t, block("grep -c '[a]' a.txt"), block("rm a.txt"), block("wc -l <a.txt"), scripted.Say("ANSWER: 1"))
	tr.write("a.txt", "a\n")
	tr.Mode = agent.ApproveAll
	tr.expect(event.Done, 4)
	tr.holds("a.txt", "a\n")
}

func TestASmallModelRewritesAShortFileButDropsNoLinesByAccident(t *testing.T) {
	tr := smallTrial(t, scripted.Say("```ini\nb = 3\n```"), scripted.Say("Here:\n```ini\na = 1\nb = 3\n```"),
		block("cat app.ini"), scripted.Say("ANSWER: Done."))
	tr.write("app.ini", "a = 1\r\nb = 2\r\n")
	tr.Goal, tr.Mode = "Set every b to 3 in app.ini.", agent.ApproveAll
	tr.expect(event.Done, 4)
	tr.told(0, "all of the corrected ./app.ini")
	tr.told(1, "would drop 2 of its lines")
	tr.holds("app.ini", "a = 1\r\nb = 3\r\n")
}

func TestASmallModelPicksTheLineThatItChanges(t *testing.T) {
	tr := smallTrial(t, scripted.Say(`{"change":"b","old":"b = 2","new":"b = 3"}`), block("cat app.ini"), scripted.Say("ANSWER: Done."))
	tr.write("app.ini", "a = 1\r\n\r\nb = 2\r\n")
	tr.Goal, tr.Mode = "Set b to 3 in app.ini.", agent.ApproveAll
	tr.expect(event.Done, 3)
	if schema := string(tr.server.Requests()[0].ResponseFormat); !strings.Contains(schema, `["a = 1","b = 2"]`) {
		t.Errorf("the schema is %s", schema)
	}
	tr.holds("app.ini", "a = 1\r\n\r\nb = 3\r\n")
}

func TestAnEchoIsNoEvidenceAndANoIsNoFailure(t *testing.T) {
	if end := newTrial(t, runs("echo 77"), says("77")).expect(event.Done, 2); end.Unverified != "77" {
		t.Errorf("%+v", end)
	}
	end := smallTrial(t, block("grep -r a ."), block("grep -r b ."), says("There is none.")).expect(event.Done, 3)
	if end.Unverified != "" {
		t.Errorf("%+v", end)
	}
}

func TestACountThatIgnoresAConditionIsSentBackAndThenMarked(t *testing.T) {
	for second, unverified := range map[string]string{"grep -vc debug app.log": "", "grep -c . app.log": "no command leaves out debug"} {
		tr := smallTrial(t, block("grep -c debug app.log"), scripted.Say("ANSWER: 1"), block(second), scripted.Say("ANSWER: 1"))
		tr.Goal = `Count the lines of the log that do not contain "debug".`
		tr.write("app.log", "debug\n\n")
		if end := tr.expect(event.Done, 4); end.Unverified != unverified {
			t.Errorf("%+v", end)
		}
		tr.told(2, "no command leaves out debug")
	}
}
