package recipe

import (
	"fmt"
	"regexp"
	"strings"
)

// separators lists the field separators that a recipe may use, each with its awk option. Spaces need no option.
var separators = []struct {
	pattern *regexp.Regexp
	option  string
}{
	{regexp.MustCompile(` *\| *`), ` -F' *[|] *'`},
	{regexp.MustCompile(`\t`), ` -F'\t'`},
	{regexp.MustCompile(`,`), ` -F,`},
	{regexp.MustCompile(`;`), ` -F';'`},
	{regexp.MustCompile(` - `), ` -F' - '`},
	{regexp.MustCompile(`: `), ` -F': '`},
	{regexp.MustCompile(`\s+`), ``},
	{regexp.MustCompile(`:`), ` -F:`},
	{regexp.MustCompile(`=`), ` -F=`},
}

// split returns awk's option for the first separator that splits the first and last lines into the same number of fields, and the fields
// of the first line.
func split(lines []string) (option string, fields []string) {
	if len(lines) == 0 {
		return "", nil
	}
	for _, s := range separators {
		fields = s.pattern.Split(strings.TrimSpace(lines[0]), -1)
		alike := s.option == "" || len(s.pattern.Split(strings.TrimSpace(lines[len(lines)-1]), -1)) == len(fields)
		if len(fields) > 1 && alike {
			return s.option, fields
		}
	}
	return "", fields
}

// numbered writes fields with the names that awk has for them.
func numbered(fields []string) string {
	const mostFields = 10
	var named []string
	for i, field := range fields[:min(len(fields), mostFields)] {
		named = append(named, fmt.Sprintf("$%d=%s", i+1, field))
	}
	return strings.Join(named, " ")
}
