package chunk

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"hearth/knowledge/internal/pdftext"
)

func pdfLines(ctx context.Context, data []byte, cacheDir string) (lines []line, _ error) {
	pages, err := pdftext.Pages(ctx, data, cacheDir)
	if err != nil {
		return nil, err
	}
	for i, text := range pages {
		if strings.TrimSpace(text) == "" {
			continue
		}
		lines = append(lines, line{i + 1, "Page " + strconv.Itoa(i+1), 1})
		for one := range strings.SplitSeq(text, "\n") {
			lines = append(lines, line{number: i + 1, text: one})
		}
	}
	if len(lines) == 0 {
		return nil, errors.New("a PDF without text; a scan needs OCR first")
	}
	return lines, nil
}
