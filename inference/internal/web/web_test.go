package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/internal/transport"
)

const (
	query = `a&b "ü" #1`
	key   = "k-0123456789"
)

func engineAt(t *testing.T, name string, serve http.HandlerFunc) Engine {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	e, _ := Named(name)
	e.URL, e.Transport = server.URL, server.Client().Transport
	if name == "tavily" || name == "brave" {
		e.Key = key
	}
	return e
}

func TestEachEngineIsAskedAndRead(t *testing.T) {
	const results = `{"results":[{"title":"A & B","url":"https://a.example/x",` +
		`"content":"It's so"},{"url":"javascript:x"},{"url":"https://a.example/x"}]}`
	for name, mock := range map[string]struct {
		route, reply string
		asked        func(*http.Request) bool
	}{
		"mwmbl": {"GET /api/v2/search/", results, func(r *http.Request) bool { return r.FormValue("q") == query }},
		"searxng": {"GET /search", results, func(r *http.Request) bool {
			// The checks of searx/botdetection.
			passesLimiter := strings.Contains(r.Header.Get("Accept"), "text/html") && r.Header.Get("Accept-Language") != "" &&
				strings.Contains(r.Header.Get("Accept-Encoding"), "gzip")
			return passesLimiter && r.FormValue("q") == query && r.FormValue("format") == "json"
		}},
		"tavily": {"POST /search", results, func(r *http.Request) bool {
			var body struct{ Query string }
			return json.NewDecoder(r.Body).Decode(&body) == nil && body.Query == query && r.Header.Get("Authorization") == "Bearer "+key
		}},
		"brave": {"GET /res/v1/web/search",
			`{"web":{"results":[{"title":"A &amp; B","url":"https://a.example/x","description":"It&#x27;s so"}]}}`,
			func(r *http.Request) bool {
				return r.FormValue("q") == query && r.Header.Get("X-Subscription-Token") == key
			}},
		"duckduckgo": {"POST /html/", `<div id="links">` +
			`<div class="web-result result--ad"><a class="result__a" href="https://ad.example">Ad</a></div>
			<div class="result web-result"><h2>` +
			`<a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2Fx&amp;rut=1">A &amp; <b>B</b></a></h2>
			<a class="result__snippet">It's <b>so</b></a></div></div>`,
			func(r *http.Request) bool { return r.PostFormValue("q") == query }},
	} {
		hits, err := engineAt(t, name, func(w http.ResponseWriter, r *http.Request) {
			if r.Method+" "+r.URL.Path != mock.route || !mock.asked(r) {
				t.Errorf("%s was asked %s %s", name, r.Method, r.URL)
			}
			fmt.Fprint(w, mock.reply)
		}).Search(t.Context(), query)
		want := []inference.WebHit{{Title: "A & B", URL: "https://a.example/x", Snippet: "It's so"}}
		if err != nil || !slices.Equal(hits, want) {
			t.Errorf("%s: %+v, %v", name, hits, err)
		}
	}
}

func TestFailuresNameTheNextStep(t *testing.T) {
	for _, c := range []struct {
		name       string
		status     int
		body, want string
	}{
		{"tavily", 401, `{"detail":{"error":"bad key ` + key + `"}}`, "(bad key ***); check the key"},
		{"tavily", 432, "", "quota"},
		{"brave", 422, `{"error":{"detail":"The token is invalid."}}`, "check the key"},
		{"brave", 429, "", "rate limit"},
		{"mwmbl", 500, "", "try again later"},
		{"mwmbl", 200, "{}", "no list of results"},
		{"searxng", 403, "", "search.formats"},
		{"searxng", 429, "", "pass_ip"},
		{"searxng", 200, "<html>", "no list of results"},
		{"searxng", 302, "", "check its address"},
		{"duckduckgo", 202, "", "browser check"},
		{"duckduckgo", 200, `<form id="challenge-form">`, "browser check"},
		{"duckduckgo", 200, "<p>", "page has changed"},
	} {
		_, err := engineAt(t, c.name, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}).Search(t.Context(), "q")
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %d: %v", c.name, c.status, err)
		}
	}
}

func TestASilentEngineTimesOut(t *testing.T) {
	defer func(usual time.Duration) { searchWait = usual }(searchWait)
	searchWait = 20 * time.Millisecond
	_, err := engineAt(t, "mwmbl", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }).Search(t.Context(), "q")
	if err == nil || !strings.Contains(err.Error(), "timed out") {
		t.Fatal(err)
	}
}

// site answers in memory, so that no address is dialled.
type site func(*http.Request) (status int, header http.Header, body string)

func (s site) RoundTrip(r *http.Request) (*http.Response, error) {
	status, header, body := s(r)
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: r}, nil
}

func TestPages(t *testing.T) {
	fetch := func(path string) (inference.WebPage, error) {
		u, _ := Parse("https://site.example" + path)
		return Fetch(t.Context(), site(func(r *http.Request) (int, http.Header, string) {
			if r.URL.Host != "site.example" || r.Referer() != "" {
				t.Errorf("%s was asked, from %q", r.URL, r.Referer())
			}
			switch r.URL.Path {
			case "/to":
				return http.StatusFound, http.Header{"Location": {r.URL.RawQuery}}, ""
			case "/loop":
				return http.StatusFound, http.Header{"Location": {"/loop"}}, ""
			case "/latin":
				return http.StatusOK, http.Header{"Content-Type": {"text/html; charset=ISO-8859-1"}}, "caf\xe9"
			case "/huge":
				return http.StatusOK, http.Header{"Content-Type": {"text/plain"}}, strings.Repeat("a", maxPage+1)
			case "/image":
				return http.StatusOK, http.Header{"Content-Type": {"image/png"}}, ""
			case "/empty":
				return http.StatusOK, nil, ""
			}
			return http.StatusNotFound, nil, ""
		}), u)
	}
	page, err := fetch("/to?/latin")
	if err != nil || string(page.Body) != "café" || page.URL != "https://site.example/latin" || page.Extension != ".html" {
		t.Errorf("%+v, %v", page, err)
	}
	for _, target := range []string{"http://localhost/", "http://10.0.0.1/", "//[::1]/"} {
		if _, err := fetch("/to?" + target); !errors.Is(err, transport.ErrNotPublic) {
			t.Errorf("a redirect to %s: %v", target, err)
		}
	}
	for path, want := range map[string]string{
		"/loop":  "redirects more",
		"/huge":  "larger than",
		"/image": "image/png",
		"/gone":  "404",
		"/empty": "is empty",
	} {
		if _, err := fetch(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestLongQueryIsCutToTheEnginesLimits(t *testing.T) {
	for _, long := range []string{strings.Repeat("a ", 80), strings.Repeat("é", 500)} {
		_, err := engineAt(t, "brave", func(w http.ResponseWriter, r *http.Request) {
			if q := r.FormValue("q"); q == "" || len([]rune(q)) > 400 || len(strings.Fields(q)) > 50 {
				w.WriteHeader(http.StatusUnprocessableEntity)
			}
			fmt.Fprint(w, "{}")
		}).Search(t.Context(), long)
		if err != nil {
			t.Error(err)
		}
	}
}
