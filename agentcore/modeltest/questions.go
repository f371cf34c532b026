package modeltest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// question is a goal, and the files that hold its answer.
type question struct {
	goal  string
	files map[string]string
	// want is the word or number that a right answer holds.
	want string
}

func (q question) isRight(answer string) bool {
	return regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(q.want) + `\b`).MatchString(answer)
}

// questions generates questions whose answers differ each time, so that no model can know them.
func questions() []question {
	return []question{findSetting(), countLines(), largestFile(), commonestValue(), failureCause(), sumColumn()}
}

func between(least, most int) int { return least + rand.IntN(most-least+1) }

func findSetting() question {
	port := fmt.Sprint(between(7100, 7999))
	return question{
		goal: "Which port is the billing service set to use? Its settings are somewhere under this folder.",
		files: map[string]string{
			"etc/billing/service.ini": "[server]\nworkers = 4\nport = " + port + "\n",
			"etc/search/service.ini":  "[server]\nworkers = 2\nport = 9200\n",
		},
		want: port,
	}
}

func countLines() question {
	warnings := between(31, 59)
	var log strings.Builder
	for i := range 700 {
		level := "INFO"
		if i%11 == 0 && i/11 < warnings {
			level = "WARN"
		}
		fmt.Fprintf(&log, "%s batch %d stored\n", level, 1000+i)
	}
	return question{
		goal:  "How many lines of worker.log have the level WARN?",
		files: map[string]string{"worker.log": log.String()},
		want:  fmt.Sprint(warnings),
	}
}

func largestFile() question {
	q := question{goal: "What is the name of the biggest file in this folder or below it?", files: map[string]string{}}
	folders := []string{"cache", "data/2026", "data/2027", "spool"}
	for i, rank := range rand.Perm(len(folders)) {
		name := fmt.Sprintf("part%d%d", i, between(100, 999))
		q.files[folders[i]+"/"+name+".dat"] = strings.Repeat("0123456789abcde\n", 600+4000*rank)
		if rank == len(folders)-1 {
			q.want = name
		}
	}
	return q
}

func commonestValue() question {
	users := []string{"amara", "bjorn", "chen", "dalia", "emeka"}
	most := users[between(1, len(users)-1)]
	var log strings.Builder
	for i := range 600 {
		user := users[i%len(users)]
		if i > 200 && i < 400 && i%3 == 0 {
			user = most
		}
		fmt.Fprintf(&log, "%s session-%d\n", user, i)
	}
	return question{
		goal:  "Each line of logins.txt starts with a user's name. Who logged in most often?",
		files: map[string]string{"logins.txt": log.String()},
		want:  most,
	}
}

func failureCause() question {
	missing := fmt.Sprintf("rates%d", between(100, 999))
	return question{
		goal: "The import job failed last night. Which file could it not open? Its logs are in this folder.",
		files: map[string]string{
			"logs/export.log": "02:00 export started\n02:04 export finished\n",
			"logs/import.log": "03:00 import started\n03:00 read customers.csv\n03:01 fatal: cannot open " + missing + ".csv\n",
		},
		want: missing,
	}
}

func sumColumn() question {
	table, total := "item,quantity\n", 0
	for i := range 14 {
		quantity := between(20, 70)
		table += fmt.Sprintf("item-%c,%d\n", 'a'+i, quantity)
		total += quantity
	}
	return question{
		goal:  "What is the total of the quantity column in stock.csv?",
		files: map[string]string{"stock.csv": table},
		want:  fmt.Sprint(total),
	}
}
