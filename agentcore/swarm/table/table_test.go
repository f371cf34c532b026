package table

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hearth/inference"
)

func TestAValueIsKeptOnlyAsItsAnswerHoldsIt(t *testing.T) {
	for _, c := range []struct{ answer, value, want string }{
		{"The disk is **41%** full.", "41%", "41%"},
		{"It is at 41 percent.", "41%", "41 percent"},
		{"It is 141% or 41.5%.", "41%", ""},
		{"41 files", "41%", ""},
		{"12G are free", "12 GB", "12G"},
		{"12G are free", "12", ""},
		{"There are 1,204 packages.", "1204", "1,204"},
		{"nginx `v1.24.0` runs", "1.24.0", "1.24.0"},
		{"nginx 1.24.0 runs", "1.24", ""},
		{"the address is 10.0.0.12", "10.0.0.1", ""},
		{"sshd is inactive", "active", ""},
		{"nginx is not running.", "Running", "not running"},
		{"nginx isn't currently running", "running", "isn't currently running"},
		{"Debian\nGNU/Linux 12.", "debian gnu/linux 12.", "Debian GNU/Linux 12"},
		{"磁盘使用率为41%。", "41%", "41%"},
		{"the password is ***", "***", "***"},
		{"nginx is **not** actually active", "active", "not actually active"},
		{"nginx is non-active", "active", "non-active"},
		{"Offset is -900 ms", "900 ms", "-900 ms"},
		{"It takes 5-900 ms", "900 ms", "900 ms"},
		{"all is well", "97%", ""},
	} {
		if got := quote(c.answer, c.value); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.value, c.answer, got, c.want)
		}
	}
}

func TestAQuoteIsAlwaysPartOfItsAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(20, 1))
	pieces := []string{"4", "1", ".", ",", "%", " ", "\n", "G", "not ", "**", "`", "İ", "é", "磁", "(", "v", "percent"}
	text := func(n int) (s string) {
		for range random.IntN(n) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 5000 {
		answer, value := text(12), text(4)
		if got := quote(answer, value); !strings.Contains(plain(answer), got) {
			t.Fatalf("%q in %q gave %q", value, answer, got)
		}
	}
}

func tableOf(values ...string) *Table {
	var rows []Row
	for i, value := range values {
		rows = append(rows, Row{Host: fmt.Sprint("h", i), Cells: []Cell{{Value: value}}})
	}
	return New([]string{"X"}, rows)
}

func TestOutliersAndTheSummary(t *testing.T) {
	for values, want := range map[string]string{
		"41%|41 percent|97%":                         "X: 41% on 2 hosts, but 97% on h2.",
		"41%|41%|42%":                                "X: 41% to 42% on 3 hosts.",
		"10%|30%|50%|70%":                            "X: 10% to 70% on 4 hosts.",
		"41%|97%":                                    "X: 41% to 97% on 2 hosts.",
		"11G|12 GiB|900M|11.5 GB":                    "X: 11G to 12 GiB on 3 hosts, but 900M on h2.",
		"30 days|4 weeks|5 min|31 days":              "X: 4 weeks to 31 days on 3 hosts, but 5 min on h2.",
		"1.24|1.22|1.24":                             "X: 1.24 on 2 hosts, but 1.22 on h1.",
		"active|Active|not running":                  "X: active on 2 hosts, but not running on h2.",
		"up|up and well|not up":                      "X: up and up and well on 2 hosts, but not up on h2.",
		"41%|42%|97%|unknown|44%":                    "X: 41% to 44% on 3 hosts, but 97% on h2 and unknown on h3.",
		"40 days|41 days, 3 hours|5 minutes|39 days": "X: 39 days to 41 days, 3 hours on 3 hosts, but 5 minutes on h2.",
		"5m|2h|4m|6m":                                "X: 4m to 6m on 3 hosts, but 2h on h1.",
		"a|a|b|b":                                    "X: a and b on 4 hosts.",
		"3|4|5|400":                                  "X: 3 to 5 on 3 hosts, but 400 on h3.",
		"2|2 cores|8 cores|":                         "X: 2 on 2 hosts, but 8 cores on h2. No value was found in the answer of h3.",
	} {
		made := tableOf(strings.Split(values, "|")...)
		if made.Summary != want {
			t.Errorf("%s: got %q", values, made.Summary)
		}
		if made.Rows[0].Outlier() != strings.Contains(want, "but") {
			t.Errorf("%s: the first row is %+v", values, made.Rows[0])
		}
	}
}

func TestHalfSentencesAreCutToTheirValues(t *testing.T) {
	for values, want := range map[string]string{
		"43 percent (11 GB available)|41%||Nearly full: 97% used": "43 percent|41%||97%",
		"41% used|59% free":            "41% used|59% free",
		"/ at 41%, /var at 90%|41%":    "/ at 41%, /var at 90%|41%",
		"running|nginx is not running": "running|not running",
	} {
		if got := strings.Join(trimmed(strings.Split(values, "|")), "|"); got != want {
			t.Errorf("%s: got %s", values, got)
		}
	}
}

func TestAnAmountOfTheOppositeSenseKeepsItsWord(t *testing.T) {
	const answer = "97% used, 3% free"
	for _, c := range [][3]string{
		{"Disk used", "3%", "3% free"},
		{"Disk used", "97%", "97%"},
		{"Free space", "3%", "3%"},
		{"Free space", "97%", "97% used"},
	} {
		if got := withSense(answer, c[1], c[0]); got != c[2] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestWordsInAColumnOfAmountsGiveWayToTheAmount(t *testing.T) {
	answers := []string{"41%", "43%", "44%", "Nearly full: **97%** used.", "It is unknown."}
	got := preferAmounts([]string{"41%", "43%", "44%", "Nearly full", "unknown"}, answers, "Usage")
	if want := []string{"41%", "43%", "44%", "97%", "unknown"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSorting(t *testing.T) {
	for _, ascending := range []string{"9%|41 percent|100%", "900M|1.5G|12 GiB", "1.9.0|1.10.0|2.0.1", "5 min|2 hours|1 day"} {
		values := strings.Split(ascending, "|")
		made := tableOf(values[1], "", values[2], values[0])
		for _, descending := range []bool{false, true} {
			var got []string
			for _, r := range made.Sorted(0, descending) {
				got = append(got, r.Cells[0].Value)
			}
			if !slices.Equal(got, append(values, "")) {
				t.Errorf("got %q, want %q", got, values)
			}
			slices.Reverse(values)
		}
	}
}

var listedAnswer = regexp.MustCompile(`Answer (\d+):\n<input>\n.*?(\d+%)`)

// sloppyModel has a context of 1,024 tokens. Among several answers it skips the second, and gives the third the first one's value.
func sloppyModel(_ context.Context, req inference.Request) (inference.Reply, error) {
	listing := req.Messages[1].Text()
	if (len(req.Messages[0].Text())+len(listing))/3 > 1024 {
		return inference.Reply{}, &inference.OverflowError{}
	}
	if !json.Valid(req.Schema) {
		return inference.Reply{}, errors.New("the schema is no JSON")
	}
	if strings.Contains(string(req.Schema), `"columns"`) {
		return inference.Reply{Text: "```json\n" + `{"columns":["Host","Used \"/\"","Owner"]}` + "\n```"}, nil
	}
	var rows []string
	matches := listedAnswer.FindAllStringSubmatch(listing, -1)
	for i, match := range matches {
		if i == 2 {
			match[2] = matches[0][2]
		}
		if i != 1 {
			rows = append(rows, fmt.Sprintf(`{"answer":%s,"Used \"/\"":%q,"Owner":null}`, match[1], match[2]))
		}
	}
	return inference.Reply{Text: `{"rows":[` + strings.Join(rows, ",") + `]}`}, nil
}

func TestTwoHundredHostsFitASmallContextAndKeepTheirOwnValues(t *testing.T) {
	answers := make([]string, 200)
	for i := range answers {
		answers[i] = fmt.Sprintf("The disk is %d%% full. %s", i, strings.Repeat("More words. ", i%5*i))
	}
	answers[7] = ""
	// The server has not told its size.
	values, err := Read(t.Context(), Model{Send: sloppyModel, ContextSize: 32768}, "how full is the disk?", answers)
	if err != nil || !slices.Equal(values.Columns, []string{`Used "/"`}) || len(values.Rows) != len(answers) {
		t.Fatalf("%q, %d rows, %v", values.Columns, len(values.Rows), err)
	}
	for i, row := range values.Rows {
		if want := fmt.Sprint(i, "%"); row[0] != want && i != 7 || i == 7 && row[0] != "" {
			t.Errorf("host %d has %q", i, row)
		}
	}
}

func TestAModelThatOnlyInventsGivesNoTable(t *testing.T) {
	invent := func(context.Context, inference.Request) (inference.Reply, error) {
		return inference.Reply{Text: `{"columns":["Used"],"rows":[{"answer":1,"Used":"50%"},{"answer":2,"Used":"50%"}]}`}, nil
	}
	if _, err := Read(t.Context(), Model{Send: invent, ContextSize: 4096}, "?", []string{"41%", "97%"}); !errors.Is(err, errNoValues) {
		t.Errorf("got %v", err)
	}
}
