package chunk

import "strings"

// markdownLines marks the headings. It needs no tree, so deep nesting costs nothing.
func markdownLines(text string) []line {
	lines := plainLines(text)
	fence := ""
	for i := afterFrontMatter(lines); i < len(lines); i++ {
		bare := strings.TrimSpace(lines[i].text)
		hashes := len(bare) - len(strings.TrimLeft(bare, "#"))
		switch {
		case fence != "":
			if strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(bare, "~~~"), strings.HasPrefix(bare, "```") && !strings.Contains(strings.TrimLeft(bare, "`"), "`"):
			fence = bare[:len(bare)-len(strings.TrimLeft(bare, bare[:1]))]
		case bare == "" || strings.HasPrefix(lines[i].text, "    ") || lines[i].text[0] == '\t':
		case hashes >= 1 && hashes <= lowest && hashes < len(bare) && (bare[hashes] == ' ' || bare[hashes] == '\t'):
			lines[i].level = hashes
		case i+1 < len(lines) && !strings.ContainsAny(bare[:1], "-*+>|"):
			lines[i].level = underline(lines[i+1].text)
			if lines[i].level > 0 {
				lines[i+1].text = ""
			}
		}
	}
	return lines
}

func underline(text string) (level int) {
	text = strings.TrimSpace(text)
	switch {
	case len(text) < 2:
	case strings.Trim(text, "=") == "":
		return 1
	case strings.Trim(text, "-") == "":
		return 2
	}
	return 0
}

func afterFrontMatter(lines []line) int {
	for i, l := range lines {
		switch mark := strings.TrimSpace(l.text) == "---"; {
		case i == 0 && !mark:
			return 0
		case i > 0 && mark:
			return i + 1
		}
	}
	return 0
}
