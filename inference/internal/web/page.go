package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/html/charset"

	"hearth/inference"
	"hearth/inference/internal/transport"
	"hearth/inference/internal/wire"
)

const (
	// MaxURL is in bytes.
	MaxURL       = 2000
	maxPage      = 8 << 20
	maxRedirects = 5
)

// Parse returns the URL of a page that may be read.
func Parse(address string) (*url.URL, error) {
	if len(address) > MaxURL {
		return nil, fmt.Errorf("the address is longer than %d bytes", MaxURL)
	}
	u, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("that is no web address")
	}
	return u, transport.CheckPublic(u)
}

// Fetch sends no cookie and no referrer, and checks each redirect as it does the address.
func Fetch(ctx context.Context, via http.RoundTripper, u *url.URL) (inference.WebPage, error) {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return inference.WebPage{}, err
	}
	req.Header = http.Header{"User-Agent": {userAgent}, "Accept": {"text/markdown, text/html, text/*;q=0.9, */*;q=0.5"}}
	client := http.Client{Transport: via, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		next.Header.Del("Referer")
		if len(before) > maxRedirects {
			return fmt.Errorf("it redirects more than %d times", maxRedirects)
		}
		_, err := Parse(next.URL.String())
		return err
	}}
	resp, err := client.Do(req)
	if err != nil {
		return inference.WebPage{}, unreached(u.Host, err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return inference.WebPage{}, fmt.Errorf("%s answered %d %s", u.Host, resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	kind := resp.Header.Get("Content-Type")
	page, body := inference.WebPage{URL: resp.Request.URL.String(), Extension: extension(kind)}, io.Reader(resp.Body)
	switch page.Extension {
	case "":
		return page, fmt.Errorf("the page is no text, but %s", wire.Quote(kind))
	case ".html":
		body, err = charset.NewReader(body, kind)
	}
	if err == nil {
		page.Body, err = io.ReadAll(io.LimitReader(body, maxPage+1))
	}
	switch {
	case errors.Is(err, io.EOF):
		return page, errors.New("the page is empty")
	case err != nil:
		return page, unreached(u.Host, err)
	case len(page.Body) > maxPage:
		return page, fmt.Errorf("the page is larger than %d MiB", maxPage>>20)
	}
	return page, nil
}

func extension(contentType string) string {
	switch kind, _, _ := mime.ParseMediaType(contentType); {
	case kind == "text/html" || kind == "application/xhtml+xml" || contentType == "":
		return ".html"
	case kind == "text/markdown":
		return ".md"
	case kind == "application/pdf":
		return ".pdf"
	case strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "json") ||
		strings.HasSuffix(kind, "xml") || strings.HasSuffix(kind, "yaml"):
		return ".txt"
	}
	return ""
}
