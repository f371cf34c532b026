package edit

import (
	"errors"
	"slices"
	"strings"
)

var errSeveralLines = errors.New("those lines occur more than once; add the line before them")

// ReplaceLines is Replace where old stands for whole lines, whatever their spaces. An empty with removes them.
func (c *Change) ReplaceLines(old, with string, guard Guard) error {
	if strings.Contains(old, "***") { // no line of the file has the mask
		return c.Replace(old, with, guard)
	}
	return c.replace(old, with, guard, findLines)
}

// findLines is find for whole lines.
func findLines(content, old, with string) (start, end int, _ string, _ error) {
	lines, wanted := slices.Collect(strings.Lines(content)), strings.Split(old, "\n")
	same := func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }
	found, offset := 0, 0
	for i := 0; i+len(wanted) <= len(lines); i++ {
		if run := lines[i : i+len(wanted)]; slices.EqualFunc(run, wanted, same) {
			found, start, end = found+1, offset, offset+len(strings.Join(run, ""))
		}
		offset += len(lines[i])
	}
	switch {
	case found == 0:
		return 0, 0, "", nearest(content, old)
	case found > 1:
		return 0, 0, "", errSeveralLines
	case with == "":
		return start, end, "", nil
	}
	// A model that leaves out the indentation does not mean to remove it.
	if indent := indentOf(content[start:end]); indentOf(with) == "" && (len(wanted) == 1 || indentOf(old) == "") {
		with = indent + strings.ReplaceAll(with, "\n", "\n"+indent)
	}
	return start, start + len(strings.TrimRight(content[start:end], "\r\n")), with, nil
}
