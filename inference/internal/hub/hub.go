// Package hub searches the Hugging Face Hub, and reads its models' files.
package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"hearth/inference"
	"hearth/inference/internal/download"
	"hearth/inference/internal/transport"
)

const (
	maxListing = 16 << 20
	byHand     = "you can also download a GGUF yourself and run `hearth model import FILE`"
)

// ErrGated is wrapped by the error for a model whose terms must be accepted first.
var ErrGated = errors.New("the model is gated")

// Client serves one job, on one goroutine.
type Client struct {
	endpoint *url.URL
	network  http.RoundTripper
	token    string
	stored   func(context.Context) (string, error)
}

// New returns a client that honours HF_ENDPOINT and HF_TOKEN. stored returns the
// user's token, if any. It is called only once the hub wants one, as it may ask for a password.
func New(network http.RoundTripper, stored func(context.Context) (string, error)) (*Client, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"))
	if err != nil || endpoint.Host == "" || endpoint.User != nil {
		return nil, errors.New("HF_ENDPOINT must be a URL without credentials, such as https://huggingface.co; correct or unset it")
	}
	return &Client{endpoint, network, strings.TrimSpace(os.Getenv("HF_TOKEN")), stored}, nil
}

// getJSON returns the address of the next page, if there is one.
func (c *Client) getJSON(ctx context.Context, address string, into any) (next string, err error) {
	ctx, dog := transport.Watch(ctx, download.Silence)
	defer dog.Stop()
	resp, err := c.get(ctx, address, http.Header{})
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxListing)).Decode(into); err != nil {
		return "", fmt.Errorf("%s sent an unreadable listing (%w); check the network and HF_ENDPOINT", c.endpoint.Host, err)
	}
	if m := regexp.MustCompile(`<([^>]+)>; *rel="?next`).FindStringSubmatch(resp.Header.Get("Link")); m != nil {
		// A mirror passes the hub's own address on, so only the query is taken.
		here, _, _ := strings.Cut(address, "?")
		_, query, _ := strings.Cut(m[1], "?")
		next = here + "?" + query
	}
	return next, nil
}

// get returns only a successful response.
func (c *Client) get(ctx context.Context, address string, header http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header = header
	req.Header.Set("User-Agent", "hearth")
	resp, err := (&http.Client{Transport: authorizer{c}}).Do(req)
	// Do's own error repeats the address, which after a redirect is signed.
	if cause := errors.Unwrap(err); errors.Is(err, inference.ErrOffline) || errors.Is(err, context.Canceled) {
		return nil, cause
	} else if err != nil {
		return nil, fmt.Errorf("cannot reach %s (%w); check the network; %s", c.endpoint.Host, cause, byHand)
	}
	status := resp.StatusCode
	if status == http.StatusOK || status == http.StatusPartialContent {
		return resp, nil
	}
	resp.Body.Close()
	if stored := c.stored; stored != nil && c.token == "" &&
		(status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusTooManyRequests) {
		c.stored = nil
		if c.token, err = stored(ctx); err != nil {
			return nil, err
		} else if c.token != "" {
			return c.get(ctx, address, header)
		}
	}
	return nil, c.refusal(resp)
}

func (c *Client) refusal(resp *http.Response) error {
	const giveToken = "give Hearth a token with `hearth model token` or HF_TOKEN"
	next := "try again later"
	switch gated := resp.Header.Get("X-Error-Code") == "GatedRepo"; {
	case gated && c.token != "":
		return fmt.Errorf("%w, and your token has no access yet: accept the terms on its page at %s, with the token's account",
			ErrGated, c.endpoint.Host)
	case gated:
		return fmt.Errorf("%w: accept the terms on its page at %s, then %s", ErrGated, c.endpoint.Host, giveToken)
	case resp.StatusCode == http.StatusTooManyRequests:
		wait := "a few minutes"
		if m := regexp.MustCompile(`; *t=(\d{1,6})\b`).FindStringSubmatch(resp.Header.Get("Ratelimit")); m != nil {
			wait = m[1] + " s"
		}
		next = "wait " + wait + ", or for a higher limit " + giveToken
	case resp.StatusCode < http.StatusInternalServerError:
		next = "the model is not to be had there, so check its name, your token and HF_ENDPOINT"
	}
	return fmt.Errorf("%s answered %d %s: %s; %s", c.endpoint.Host, resp.StatusCode, http.StatusText(resp.StatusCode), next, byHand)
}

// authorizer adds the token hop by hop, and only for the hub itself. Go would
// forward it to subdomains and other ports on a redirect.
type authorizer struct{ *Client }

func (a authorizer) RoundTrip(req *http.Request) (*http.Response, error) {
	if a.token != "" && req.URL.Scheme == a.endpoint.Scheme && req.URL.Host == a.endpoint.Host {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+a.token)
	}
	return a.network.RoundTrip(req)
}
