// Package manual reads and searches the embedded manual.
package manual

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"hearth/docs"
)

// order names the index, and then the pages in the order of its links.
func order() []string {
	index, _ := docs.Pages.ReadFile("index.md") // a test checks that the index names every file
	names := []string{"index"}
	for _, link := range regexp.MustCompile(`\]\(([a-z-]+)\.md\)`).FindAllSubmatch(index, -1) {
		if name := string(link[1]); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Page is one file of the manual. Its first section has the page's title.
type Page struct {
	Name     string
	Sections []Section
}

// Section is a heading and the Markdown under it, with each paragraph on one line.
type Section struct {
	// Address is "page#heading", or for a page's start only "page".
	Address        string
	Title, Heading string
	Text           string
}

// Name is the section's, with its page's title.
func (s Section) Name() string {
	if s.Heading == s.Title {
		return s.Title
	}
	return s.Title + " › " + s.Heading
}

// Pages returns the manual. The caller must not change it.
var Pages = sync.OnceValue(func() (all []Page) {
	for _, name := range order() {
		if text, err := docs.Pages.ReadFile(name + ".md"); err == nil {
			all = append(all, parse(name, string(text)))
		}
	}
	return all
})

func parse(name, text string) Page {
	page, fenced, joins := Page{Name: name}, false, false
	block := regexp.MustCompile(`^\s*([-*>|]|\d+\.)(\s|-|$)`)
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		heading := !fenced && strings.HasPrefix(line, "#")
		if heading {
			s := Section{Address: name, Heading: strings.ReplaceAll(strings.TrimLeft(bare, "# "), "`", "")}
			s.Title = s.Heading
			if len(page.Sections) > 0 {
				s.Title, s.Address = page.Sections[0].Title, name+"#"+anchor(s.Heading)
			}
			page.Sections = append(page.Sections, s)
		}
		fence := strings.HasPrefix(bare, "```")
		prose := !fenced && !fence && !heading && bare != "" && bare[0] != '|'
		if s := &page.Sections[len(page.Sections)-1]; joins && prose && !block.MatchString(line) {
			s.Text = strings.TrimSuffix(s.Text, "\n") + " " + bare + "\n"
		} else {
			s.Text += line
		}
		fenced, joins = fenced != fence, prose
	}
	return page
}

// anchor is a heading as GitHub names it in a link.
func anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_':
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// Find returns the place of an address, or of a link on the named page, in Pages.
func Find(from, link string) (page, section int, ok bool) {
	name, heading, _ := strings.Cut(strings.ToLower(link), "#")
	name = strings.TrimSuffix(name, ".md")
	if name == "" {
		name = from
	}
	page = slices.IndexFunc(Pages(), func(p Page) bool { return p.Name == name })
	if page < 0 || heading == "" {
		return page, 0, page >= 0
	}
	section = slices.IndexFunc(Pages()[page].Sections, func(s Section) bool { return s.Address == name+"#"+heading })
	return page, section, section >= 0
}
