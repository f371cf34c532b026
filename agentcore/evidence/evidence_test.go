package evidence

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFind(t *testing.T) {
	sources := []Source{
		{Name: "place", Text: "folder: /srv/shop\n"},
		{Name: "du", Text: "48M\t./media/video.mp4\n2.0M\t./photo.jpg\n1234567\ttotal\n", Counts: true},
		{Name: "grep", Text: "nginx 1.22.1: bind() to 10.0.0.5:8080 failed in /etc/nginx/shop.conf:12\n", Counts: true},
		{Name: "find", Counts: true},
	}
	for answer, want := range map[string]string{
		"The largest is /srv/shop/media/video.mp4, at 48 MB.": "/srv/shop/media/video.mp4 du, 48 du",
		"photo.jpg has 2 MB, of **1,234,567** bytes.":         "photo.jpg du, 2 du, 1,234,567 du",
		"There are 3 entries.":                                "3 du",
		"0":                                                   "0 ",
		"123":                                                 "123 ",
		"It is version 1.22.1, on 10.0.0.5:8080 and not port 80":   "1.22.1 grep, 10.0.0.5 grep, 8080 grep, 80 ",
		"See `shop.conf`, line 12, and not /etc/shop.conf.":        "shop.conf grep, 12 grep, /etc/shop.conf ",
		"`apache` is down, and/or slow, e.g. on utf8.":             "apache ",
		"1. Run `kill -9 77` [1]\n```\nrm /x\n```\nhttps://a.io/5": "",
	} {
		var got []string
		for _, trace := range Find(answer, sources) {
			got = append(got, trace.Value+" "+trace.Source)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\n got %s\nwant %s", answer, strings.Join(got, ", "), want)
		}
	}
}

func TestAQuotedOutputIsTraced(t *testing.T) {
	words := rapid.SampledFrom(strings.Fields("0 7 48M 1.5 1,024 10.0.0.5 /etc/hosts ./a/b.c ~/é.txt `name` (3) x=4 word 12:30"))
	rapid.Check(t, func(t *rapid.T) {
		output := strings.Join(rapid.SliceOf(words).Draw(t, "words"), " ")
		traces := Find(output, []Source{{Name: "it", Text: output}})
		if slices.ContainsFunc(traces, func(trace Trace) bool { return trace.Source == "" }) {
			t.Fatalf("%q: %+v", output, traces)
		}
	})
}

func TestTheClockAndTheHostsNameAreNoEvidenceForACount(t *testing.T) {
	facts := []Source{{Name: "place", Text: "host: ip-10-7\nsystem: \"Debian 12\"\ntime: 2027-01-31 00:45 UTC\n", Background: true}}
	for answer, traced := range map[string]bool{
		"There are 0 files.": false, "It has 31 lines.": false, "I found 7 users.": false, "There is 1 job.": false,
		"This is Debian 12.": true, "It is 00:45.": true, "Today is 2027-01-31.": true,
	} {
		for _, trace := range Find(answer, facts) {
			if (trace.Source != "") != traced {
				t.Errorf("%s: %+v", answer, trace)
			}
		}
	}
}
