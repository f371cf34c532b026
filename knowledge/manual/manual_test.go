package manual

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hearth/docs"
)

func TestEveryFileIsAPageAndEveryLinkLeadsSomewhere(t *testing.T) {
	if files, _ := fs.Glob(docs.Pages, "*.md"); len(files) != len(order()) || len(Pages()) != len(order()) {
		t.Errorf("the files are %v, and the order is %v", files, order())
	}
	link := regexp.MustCompile(`\]\(([a-z-]*(\.md)?(#[^)]*)?)\)`)
	for _, page := range Pages() {
		for _, s := range page.Sections {
			for _, match := range link.FindAllStringSubmatch(s.Text, -1) {
				if _, _, ok := Find(page.Name, match[1]); !ok {
					t.Errorf("%s links to %s", s.Address, match[1])
				}
			}
		}
	}
}

func TestParagraphsBecomeOneLine(t *testing.T) {
	page := parse("p", "# Title\n\none\ntwo\n- a\n  b\n- c\n\n## The `x`, too\n```sh\n# no heading\nls\n```\n| a |\n|---|\n")
	if got := page.Sections[0].Text; got != "# Title\n\none two\n- a b\n- c\n\n" {
		t.Errorf("got %q", got)
	}
	s := page.Sections[1]
	if len(page.Sections) != 2 || s.Address != "p#the-x-too" || !strings.HasSuffix(s.Text, "```sh\n# no heading\nls\n```\n| a |\n|---|\n") {
		t.Errorf("got %+v", page.Sections[1:])
	}
}

func TestSearch(t *testing.T) {
	for question, want := range map[string]string{
		"How do I undo the agent's edits?":        "runs#undo",
		"turn on offline mode":                    "privacy#offline",
		"what happens when my quota is used up?":  "profiles#quota-and-cost",
		"Can the agent type commands in my pane?": "agent-start#live-shell",
	} {
		found := Search(question)
		if !slices.ContainsFunc(found[:min(4, len(found))], func(s Section) bool { return s.Address == want }) {
			t.Errorf("%q did not find %s among the first of %d", question, want, len(found))
		}
	}
	for _, question := range []string{"What is the capital of France?", "a good recipe for lentil soup", ""} {
		if found := Search(question); len(found) > 0 {
			t.Errorf("%q found %s", question, found[0].Address)
		}
	}
}

func TestPeoplesOwnWordsFindThePage(t *testing.T) {
	questions, err := os.ReadFile("testdata/questions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(questions)), "\n")[1:] {
		pages, question, _ := strings.Cut(line, "\t")
		first := "nothing"
		if found := Search(question); len(found) > 0 {
			first = found[0].Address
		}
		if page, _, _ := strings.Cut(first, "#"); !slices.Contains(strings.Fields(pages), page) {
			t.Errorf("%q finds %s first, want %s", question, first, pages)
		}
	}
}

func TestKeywordsNameSectionsThatExist(t *testing.T) {
	for address := range keywords() {
		if _, _, ok := Find("", address); !ok {
			t.Errorf("keywords.txt names %s, which the manual does not have", address)
		}
	}
}
