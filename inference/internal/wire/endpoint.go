package wire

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

	"hearth/inference"
	"hearth/inference/internal/transport"
)

// Endpoint is one server, as one profile sees it. It is a value: copy it freely.
type Endpoint struct {
	// Server is the server's name in error messages.
	Server    string
	BaseURL   *url.URL
	Model     string
	Key       string
	Transport http.RoundTripper
	// KeyHint is the next step when the server refuses the key.
	KeyHint string
	// Header replaces the usual Authorization header.
	Header http.Header
	// FirstWait is how long a server may work on the prompt before the first
	// token, and NextWait how long it may pause after that.
	FirstWait, NextWait time.Duration
	// Once turns retries off.
	Once bool

	emit func(inference.Event) // see Watch
}

// maxDocument bounds a reply that is not a chat, such as a list of models.
const maxDocument = 64 << 20

// Watch runs one streamed request, and ends it if the server falls silent. Only
// events count as signs of life, or a hung model's keep-alives would never time out.
func (e Endpoint) Watch(
	ctx context.Context, emit func(inference.Event), run func(context.Context, Endpoint, func(inference.Event)) error,
) error {
	ctx, dog := transport.Watch(ctx, e.FirstWait)
	defer dog.Stop()
	e.emit = func(event inference.Event) {
		dog.Feed(e.FirstWait)
		emit(event)
		if event.Kind != inference.EventStatus {
			dog.Feed(e.NextWait)
		}
	}
	err := run(ctx, e, e.emit)
	switch {
	case err == nil || ctx.Err() == nil:
		return err
	case errors.Is(context.Cause(ctx), transport.ErrStalled):
		return fmt.Errorf("%s went silent and the request timed out; check the server, then try again", e.Server)
	}
	return ctx.Err()
}

// Post sends body as JSON to a path below the base URL.
func (e Endpoint) Post(ctx context.Context, path string, body any) (*http.Response, error) {
	payload, err := json.Marshal(body)
	if err != nil {
		return nil, fmt.Errorf("encode the request: %w", err)
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, e.BaseURL.JoinPath(path).String(), bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	return e.RoundTrip(post)
}

// Get reads the JSON at a path below the base URL.
func (e Endpoint) Get(ctx context.Context, path string, query url.Values, into any) error {
	u := e.BaseURL.JoinPath(path)
	if len(query) > 0 {
		all := u.Query()
		for name := range query {
			all.Set(name, query.Get(name))
		}
		u.RawQuery = all.Encode()
	}
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return err
	}
	resp, err := e.RoundTrip(get)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	return e.Decode(ctx, resp.Body, into)
}

// Decode reads a reply that is one JSON document.
func (e Endpoint) Decode(ctx context.Context, body io.Reader, into any) error {
	err := json.NewDecoder(io.LimitReader(body, maxDocument)).Decode(into)
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, io.ErrUnexpectedEOF):
		return e.Cut()
	case err != nil:
		return e.Malformed(err)
	}
	return nil
}

// RoundTrip adds the key and sends req, again if the server is busy. Any status
// but 200 is an error. No redirect is followed: the prompt was masked, or not,
// for this address.
func (e Endpoint) RoundTrip(req *http.Request) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		resp, err := e.send(req)
		refusal, refused := errors.AsType[*StatusError](err)
		if !refused || e.Once {
			return resp, err
		}
		wait, again := refusal.retry(req.Context(), attempt)
		if !again {
			return nil, err
		}
		if e.emit != nil {
			e.emit(inference.Event{Kind: inference.EventStatus, Text: "the server is busy; trying again in " + seconds(wait)})
		}
		select {
		case <-time.After(wait):
		case <-req.Context().Done():
			return nil, req.Context().Err()
		}
	}
}

func (e Endpoint) send(req *http.Request) (resp *http.Response, err error) {
	ctx := req.Context()
	req = req.Clone(ctx)
	if req.GetBody != nil {
		if req.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	req.Header.Set("User-Agent", "hearth")
	if e.Header == nil && e.Key != "" {
		req.Header.Set("Authorization", "Bearer "+e.Key)
	}
	for name, values := range e.Header {
		req.Header[name] = values
	}
	resp, err = e.Transport.RoundTrip(req)
	switch {
	case errors.Is(err, inference.ErrOffline):
		return nil, err
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, &UnreachableError{e.Server, err}
	case resp.StatusCode != http.StatusOK:
		defer resp.Body.Close()
		defer time.AfterFunc(5*time.Second, func() { resp.Body.Close() }).Stop()
		return nil, e.refusal(resp)
	}
	return resp, nil
}

// Root returns e with suffixes taken off its base URL, one after the other.
// People paste whichever form their vendor's example has.
func (e Endpoint) Root(suffixes ...string) Endpoint {
	u := *e.BaseURL
	u.Path, u.RawPath = strings.TrimRight(u.Path, "/"), ""
	for _, suffix := range suffixes {
		u.Path = strings.TrimSuffix(u.Path, suffix)
	}
	e.BaseURL = &u
	return e
}
