package web

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"hearth/inference"
)

var errChallenge = errors.New("DuckDuckGo wants a browser check, as it does after many searches; " +
	"try again later, or choose another provider")

// askDuckDuckGo fills in the form of its page for browsers without scripts. It has no API for results.
func askDuckDuckGo(e Engine, query string) (*http.Request, error) {
	req, err := http.NewRequest(http.MethodPost, e.URL+"/html/", strings.NewReader(url.Values{"q": {query}}.Encode()))
	if err == nil {
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return req, err
}

func readDuckDuckGo(body []byte) (hits []inference.WebHit, _ error) {
	root, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	listed := false
	for n := range root.Descendants() {
		switch {
		case attribute(n, "id") == "challenge-form":
			return nil, errChallenge
		case attribute(n, "id") == "links":
			listed = true
		case hasClass(n, "web-result") && !hasClass(n, "result--ad") && len(hits) < 4*MaxHits:
			hits = append(hits, readHit(n))
		}
	}
	if !listed {
		return nil, errors.New("its page has changed")
	}
	return hits, nil
}

func readHit(result *html.Node) (h inference.WebHit) {
	for n := range result.Descendants() {
		if hasClass(n, "result__a") {
			h.Title, h.URL = textOf(n), attribute(n, "href")
		} else if hasClass(n, "result__snippet") {
			h.Snippet = textOf(n)
		}
	}
	if u, err := url.Parse(h.URL); err == nil && u.Host == "duckduckgo.com" { // a link through its own redirect
		h.URL = cmp.Or(u.Query().Get("uddg"), h.URL)
	}
	return h
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(n, "class")), class)
}

func textOf(parent *html.Node) string {
	var text strings.Builder
	for n := range parent.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}
