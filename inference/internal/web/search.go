// Package web speaks to search engines, and fetches pages.
package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/html"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

const (
	// MaxHits is how many results of one query are kept.
	MaxHits   = 5
	maxReply  = 4 << 20
	userAgent = "Mozilla/5.0 (compatible; hearth)"
)

// The waits for a whole request. They are variables for the tests.
var searchWait, pageWait = 20 * time.Second, 40 * time.Second

// Engine is a search engine at its address. It is a value.
type Engine struct {
	Title, URL, Key string
	Transport       http.RoundTripper

	ask  func(e Engine, query string) (*http.Request, error)
	read func(body []byte) ([]inference.WebHit, error)
}

// Named returns the engine of a value of web.provider, without key and transport. SearXNG has no URL either.
func Named(name string) (Engine, bool) {
	e, ok := map[string]Engine{
		"mwmbl":      {Title: "Mwmbl", URL: "https://api.mwmbl.org", ask: askMwmbl, read: readResults},
		"duckduckgo": {Title: "DuckDuckGo", URL: "https://html.duckduckgo.com", ask: askDuckDuckGo, read: readDuckDuckGo},
		"tavily":     {Title: "Tavily", URL: "https://api.tavily.com", ask: askTavily, read: readResults},
		"brave":      {Title: "Brave", URL: "https://api.search.brave.com", ask: askBrave, read: readBrave},
		"searxng":    {Title: "SearXNG", ask: askSearXNG, read: readResults},
	}[name]
	return e, ok
}

// Search follows no redirect, since the key is meant for this address.
func (e Engine) Search(ctx context.Context, query string) ([]inference.WebHit, error) {
	ctx, cancel := context.WithTimeout(ctx, searchWait)
	defer cancel()
	req, err := e.ask(e, shorten(query))
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", userAgent)
	resp, err := e.Transport.RoundTrip(req.WithContext(ctx))
	if err != nil {
		return nil, unreached(e.Title, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	if err != nil {
		return nil, unreached(e.Title, err)
	}
	if resp.StatusCode != http.StatusOK {
		return nil, e.refusal(resp.StatusCode, body)
	}
	hits, err := e.read(body)
	if err != nil && !errors.Is(err, errChallenge) {
		err = fmt.Errorf("%s sent no list of results (%w); check the [web] settings, or choose another provider", e.Title, err)
	}
	return Usable(hits), err
}

// shorten cuts a query to the 400 characters that Tavily and Brave allow, and to Brave's 50 words.
func shorten(query string) string {
	const maxWords, maxLength = 50, 400
	if words := strings.Fields(query); len(words) > maxWords {
		query = strings.Join(words[:maxWords], " ")
	}
	letters := []rune(query)
	return string(letters[:min(len(letters), maxLength)])
}

// Usable keeps the first few hits that lead to different web pages.
func Usable(hits []inference.WebHit) (kept []inference.WebHit) {
	seen := map[string]bool{}
	for _, h := range hits {
		u, err := url.Parse(h.URL)
		if err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" &&
			len(h.URL) <= MaxURL && !seen[h.URL] && len(kept) < MaxHits {
			seen[h.URL], h.URL = true, u.String()
			kept = append(kept, h)
		}
	}
	return kept
}

func unreached(who string, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s timed out; try again later", who)
	}
	return fmt.Errorf("cannot reach %s: %w", who, err)
}

func (e Engine) refusal(status int, body []byte) error {
	var said struct {
		Detail, Error struct{ Error, Detail string }
	} // Tavily's is detail.error, Brave's error.detail
	_ = json.Unmarshal(body, &said) // the status is the error; the body only adds to it
	next := "try again later, or choose another provider"
	switch denied := status == http.StatusUnauthorized || status == http.StatusForbidden; {
	case e.Title == "DuckDuckGo" && (denied || status == http.StatusAccepted):
		return errChallenge
	case e.Title == "SearXNG" && status == http.StatusForbidden:
		next = "add json to search.formats in the instance's settings.yml"
	case e.Title == "SearXNG" && status == http.StatusTooManyRequests:
		next = "its limiter allows four searches as JSON an hour, so add this computer to pass_ip in the instance's limiter.toml"
	case e.Title == "SearXNG" && status < http.StatusBadRequest || status == http.StatusNotFound && e.Key == "":
		next = "check its address"
	case e.Key != "" && (denied || status == http.StatusUnprocessableEntity):
		next = "check the key; `hearth web key` takes a new one"
	case status == http.StatusTooManyRequests || status == 432 || status == 433: // the last two are Tavily's
		next = "a rate limit or quota was reached, so try again later"
	}
	answer := strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status)))
	if reason := wire.Quote(said.Detail.Error+said.Error.Detail, e.Key); reason != "" {
		answer += " (" + reason + ")"
	}
	return fmt.Errorf("%s answered %s; %s", e.Title, answer, next)
}

func askMwmbl(e Engine, query string) (*http.Request, error) {
	return http.NewRequest(http.MethodGet, e.URL+"/api/v2/search/?q="+url.QueryEscape(query), nil)
}

func askSearXNG(e Engine, query string) (*http.Request, error) {
	req, err := http.NewRequest(http.MethodGet, e.URL, nil)
	if err != nil {
		return nil, err
	}
	// People paste the instance's address, or that of a search on it.
	req.URL.Path = strings.TrimSuffix(strings.TrimRight(req.URL.Path, "/"), "/search") + "/search"
	req.URL.RawQuery = url.Values{"q": {query}, "format": {"json"}}.Encode()
	// The instance's limiter answers 429 to a request without these.
	req.Header.Set("Accept", "application/json, text/html;q=0.9")
	req.Header.Set("Accept-Language", "*")
	return req, nil
}

func askTavily(e Engine, query string) (*http.Request, error) {
	body, _ := json.Marshal(struct { // a string and a number always have a JSON form
		Query string `json:"query"`
		Most  int    `json:"max_results"`
	}{query, MaxHits})
	req, err := http.NewRequest(http.MethodPost, e.URL+"/search", bytes.NewReader(body))
	if err == nil {
		req.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + e.Key}}
	}
	return req, err
}

func askBrave(e Engine, query string) (*http.Request, error) {
	fields := url.Values{"q": {query}, "count": {fmt.Sprint(MaxHits)}, "text_decorations": {"false"}}
	req, err := http.NewRequest(http.MethodGet, e.URL+"/res/v1/web/search?"+fields.Encode(), nil)
	if err == nil {
		req.Header = http.Header{"Accept": {"application/json"}, "X-Subscription-Token": {e.Key}}
	}
	return req, err
}

// readResults reads the form that SearXNG, Mwmbl and Tavily share.
func readResults(body []byte) (hits []inference.WebHit, _ error) {
	var reply struct {
		Results []struct{ Title, URL, Content string }
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, err
	} else if reply.Results == nil {
		return nil, errors.New(`it has no "results"`)
	}
	for _, r := range reply.Results {
		hits = append(hits, inference.WebHit{Title: r.Title, URL: r.URL, Snippet: r.Content})
	}
	return hits, nil
}

func readBrave(body []byte) (hits []inference.WebHit, _ error) {
	var reply struct {
		Web struct {
			Results []struct{ Title, URL, Description string }
		}
	}
	err := json.Unmarshal(body, &reply)
	for _, r := range reply.Web.Results {
		hits = append(hits, inference.WebHit{Title: html.UnescapeString(r.Title), URL: r.URL, Snippet: html.UnescapeString(r.Description)})
	}
	return hits, err
}
