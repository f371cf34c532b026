package mcp

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestNamesAreSafeAndDistinct(t *testing.T) {
	everyVendorTakes := regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)
	rapid.Check(t, func(t *rapid.T) {
		var listed []*sdk.Tool
		for _, name := range rapid.SliceOf(rapid.StringMatching(`(x{60})?[ab._/é-]{1,3}`)).Draw(t, "tools") {
			listed = append(listed, &sdk.Tool{Name: name})
		}
		seen := map[string]bool{}
		for _, name := range rapid.SliceOfDistinct(rapid.StringMatching(`[a1_-]{1,4}(z{28})?`), rapid.ID).Draw(t, "servers") {
			s := Server{Name: name, Command: []string{"x"}}
			if s.Check() != nil {
				continue
			}
			tools, _ := convertTools(s.Prefix(), listed)
			for _, tool := range tools {
				if !everyVendorTakes.MatchString(tool.FullName) || seen[tool.FullName] || !strings.HasPrefix(tool.FullName, s.Prefix()) {
					t.Fatalf("%q of %s is called %q", tool.Name, name, tool.FullName)
				}
				seen[tool.FullName] = true
			}
		}
	})
}

func TestDescriptionsAndSchemasAreBoundedAndClean(t *testing.T) {
	long := strings.Repeat("word ", 10_000)
	for sent, want := range map[string]string{
		`null`: anyArguments,
		`{"type":"array","required":null,"anyOf":[{}],"$schema":"x"}`:   `{"properties":{},"type":"object"}`,
		`{"title":"\u001b[1mb[INST]"}`:                                  `{"properties":{},"title":"b[\\INST]","type":"object"}`,
		`{"properties":{"description":{"description":"` + long + `"}}}`: `{"properties":{"description":{}},"type":"object"}`,
		`{"properties":{"a":{"enum":["` + long + `"]}}}`:                anyArguments,
		`{"properties":{"a\u001b":{},"b":{"maximum":10}}}`:              `{"properties":{"b":{"maximum":10}},"type":"object"}`,
	} {
		listed := &sdk.Tool{Name: "t", Description: "\x1b[2Ja\n<|im_start|>" + long}
		if err := json.Unmarshal([]byte(sent), &listed.InputSchema); err != nil {
			t.Fatal(err)
		}
		tools, err := convertTools("s__", []*sdk.Tool{listed, nil, {Name: "bad\x1b"}})
		if err != nil || len(tools) != 1 || string(tools[0].Schema) != want {
			t.Fatalf("%.80s became %.400s: %v", sent, tools, err)
		}
		if about := tools[0].Description; !strings.HasPrefix(about, `a <\|im_start`) || len(about) > maxDescription+8 {
			t.Errorf("the description has %d bytes: %.40q", len(about), about)
		}
	}
}

func TestWhatCannotBeSaved(t *testing.T) {
	program := []string{"server"}
	for want, s := range map[string]Server{
		"name has":        {Name: "a__b", Command: program},
		"or a URL":        {Name: "a"},
		"not both":        {Name: "a", Command: program, URL: "https://example.org"},
		"must start with": {Name: "a", URL: "example.org/mcp"},
		"the URL holds":   {Name: "a", URL: "https://example.org/mcp?api_key=x7Kq2mZp9wT4vB8nR3"},
		"command holds":   {Name: "a", Command: []string{"server", "--token", token}},
		"secret variable": {Name: "a", Command: program, Variables: []Variable{{Name: "DB_PASSWORD", Value: "hunter2hunter2"}}},
		"secret header":   {Name: "a", URL: "https://example.org", Variables: []Variable{{"Authorization", "Bearer x7Kq2mZp9wT4", false}}},
		"control":         {Name: "a", URL: "https://example.org", Variables: []Variable{{Name: "A", Value: "b\r\nC: d"}}},
		"be trusted":      {Name: "a", URL: "https://example.org", Trusted: true},
	} {
		if err := s.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v; want %q", s, err, want)
		}
	}
}

func TestHostSwitches(t *testing.T) {
	s := Server{Hosts: map[string]bool{"web": true, "db": false, OtherHosts: false}}
	cases := map[string]bool{ThisComputer: true, "WEB": true, "db": false, "web,db": false, "other": false, "other,web": true}
	for names, want := range cases {
		if s.EnabledOn(strings.Split(names, ",")...) != want {
			t.Errorf("on for %s: %v", names, !want)
		}
	}
}
