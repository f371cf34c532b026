package chunk

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

var errNotebook = errors.New("a notebook that is not valid JSON; look for the marks of a merge conflict")

// notebook is a Jupyter notebook. Version 3 has its cells in worksheets.
type notebook struct {
	Cells      []cell `json:"cells"`
	Worksheets []struct {
		Cells []cell `json:"cells"`
	} `json:"worksheets"`
}

type cell struct {
	Type   string    `json:"cell_type"`
	Source multiline `json:"source"`
	// Input and Level are those of version 3, for code and for a heading.
	Input multiline `json:"input"`
	Level int       `json:"level"`
}

// multiline is text that is saved as one string or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var parts []string
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(m))
	}
	*m = multiline(strings.Join(parts, ""))
	return nil
}

// notebookLines reads what was written in the cells, without their outputs. A line's number is its cell's.
func notebookLines(text string) (lines []line, _ error) {
	var n notebook
	if json.Unmarshal([]byte(text), &n) != nil {
		return nil, errNotebook
	}
	for _, sheet := range n.Worksheets {
		n.Cells = append(n.Cells, sheet.Cells...)
	}
	pastedPicture := regexp.MustCompile(`data:[\w/+.-]+;base64,[\w+/=]+`)
	for i, c := range n.Cells {
		source := plainText(string(c.Source + c.Input))
		own := plainLines(source)
		switch c.Type {
		case "markdown":
			own = markdownLines(pastedPicture.ReplaceAllString(source, ""))
		case "heading":
			own[0].level = min(max(c.Level, 1), lowest)
		}
		for _, l := range append(own, line{}) {
			lines = append(lines, line{i + 1, l.text, l.level})
		}
	}
	return lines, nil
}
