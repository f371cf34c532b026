// Package pdftext reads the text of a PDF with PDFium, the engine of Chrome's viewer.
//
// PDFium runs as WebAssembly, so it sees no file and no network, and a bad PDF cannot crash Hearth.
// It is loaded for the first PDF, and unloaded soon after the last.
package pdftext

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	maxTime  = 5 * time.Minute
	maxPages = 20_000
	maxText  = 50 << 20
)

// The errors are worded for a list of skipped files.
var (
	errDamaged   = errors.New("a PDF that cannot be read")
	errPassword  = errors.New("a PDF that needs a password; save a copy without one")
	errSlow      = errors.New("a PDF that takes more than 5 minutes to read")
	errManyPages = errors.New("a PDF of more than 20,000 pages")
	errMuchText  = errors.New("a PDF with more than 50 MiB of text")
)

// lineEnds also joins a word that was hyphenated at the end of a line, which PDFium marks.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x02", "", "\ufffe", "")

// Pages returns the text of each page. cacheDir, if set, keeps PDFium's compiled code for the next process.
func Pages(ctx context.Context, data []byte, cacheDir string) ([]string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, errSlow)
	defer cancel()
	type result struct {
		pages []string
		err   error
	}
	done := make(chan result, 1)
	go func() { // compiling cannot be interrupted
		var r result
		r.err = shared.use(ctx, cacheDir, func(instance pdfium.Pdfium) (err error) {
			r.pages, err = read(instance, data)
			return err
		})
		done <- r
	}()
	select {
	case r := <-done:
		if ctx.Err() == nil {
			return r.pages, r.err
		}
	case <-ctx.Done():
	}
	return nil, context.Cause(ctx)
}

func read(instance pdfium.Pdfium, data []byte) (pages []string, _ error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return nil, errPassword
	}
	if err != nil {
		return nil, errDamaged
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, errDamaged
	}
	if count.PageCount > maxPages {
		return nil, errManyPages
	}
	size, failed := 0, 0
	for i := range count.PageCount {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}
		content, err := instance.GetPageText(&requests.GetPageText{Page: page})
		if err != nil { // a viewer shows the other pages too
			failed++
			pages = append(pages, "")
			continue
		}
		size += len(content.Text)
		if size > maxText {
			return nil, errMuchText
		}
		pages = append(pages, lineEnds.Replace(content.Text))
	}
	if failed > 0 && size == 0 {
		return nil, errDamaged
	}
	return pages, nil
}
