// Package hub finds and downloads model files on the Hugging Face Hub.
package hub

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"hearth/inference/internal/transport"
)

const (
	silence    = time.Minute
	maxListing = 16 << 20
	maxPages   = 50
)

// Client is safe for concurrent use.
type Client struct {
	endpoint *url.URL
	token    string
}

// FromEnvironment returns a client that honours HF_ENDPOINT and HF_TOKEN.
func FromEnvironment() (*Client, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"))
	if err != nil || endpoint.Host == "" || endpoint.User != nil {
		return nil, errors.New("HF_ENDPOINT must be a URL without credentials, such as https://huggingface.co; correct or unset it")
	}
	return &Client{endpoint, strings.TrimSpace(os.Getenv("HF_TOKEN"))}, nil
}

// File is one file of a repository, pinned to a commit.
type File struct {
	Repository string
	Commit     string
	Path       string
	Size       int64
	SHA256     string
	Licence    string
}

type treeEntry struct {
	Path string `json:"path"`
	LFS  struct {
		SHA256 string `json:"oid"`
		Size   int64  `json:"size"`
	} `json:"lfs"`
}

// Find returns the large file whose name ends in suffix, in any letter case, as
// of the repository's current commit.
func (c *Client) Find(ctx context.Context, repository, suffix string) (File, error) {
	var info struct {
		Commit string   `json:"sha"`
		Tags   []string `json:"tags"`
	}
	api := c.endpoint.JoinPath("api/models", repository)
	if _, err := c.getJSON(ctx, api.String(), &info); err != nil {
		return File{}, err
	}
	if !isHex(info.Commit, 20) {
		return File{}, fmt.Errorf("%s names no commit for %s; check HF_ENDPOINT", c.endpoint.Host, repository)
	}
	file := File{Repository: repository, Commit: info.Commit}
	for _, tag := range info.Tags {
		if licence, ok := strings.CutPrefix(tag, "license:"); ok {
			file.Licence = licence
		}
	}
	page := api.JoinPath("tree", info.Commit).String() + "?recursive=true"
	for n := 0; page != "" && n < maxPages; n++ {
		var entries []treeEntry
		var err error
		if page, err = c.getJSON(ctx, page, &entries); err != nil {
			return File{}, err
		}
		for _, e := range entries {
			// An mmproj file is a model's vision part, quantised alike.
			name := strings.ToLower(path.Base(e.Path))
			if !strings.HasSuffix(name, strings.ToLower(suffix)) || strings.Contains(name, "mmproj") || !filepath.IsLocal(e.Path) {
				continue
			}
			if !isHex(e.LFS.SHA256, 32) || e.LFS.Size <= 0 {
				return File{}, fmt.Errorf("%s gives no SHA-256 for %q, so a download could not be checked; check HF_ENDPOINT", c.endpoint.Host, e.Path)
			}
			file.Path, file.Size, file.SHA256 = e.Path, e.LFS.Size, strings.ToLower(e.LFS.SHA256)
			return file, nil
		}
	}
	return File{}, fmt.Errorf("%s has no file that ends in %s; %s", repository, suffix, byHand)
}

const byHand = "you can also download a GGUF yourself and run `hearth model import FILE`"

func isHex(text string, bytes int) bool {
	raw, err := hex.DecodeString(text)
	return err == nil && len(raw) == bytes
}

// getJSON returns the address of the next page, if there is one.
func (c *Client) getJSON(ctx context.Context, address string, into any) (next string, err error) {
	ctx, dog := transport.Watch(ctx, silence)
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
		next = m[1]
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
	if err != nil {
		// Do's own error repeats the address, which after a redirect is signed.
		return nil, fmt.Errorf("cannot reach %s (%w); check the network; %s", c.endpoint.Host, errors.Unwrap(err), byHand)
	}
	if resp.StatusCode == http.StatusOK || resp.StatusCode == http.StatusPartialContent {
		return resp, nil
	}
	resp.Body.Close()
	next := "try again later"
	switch {
	case resp.Header.Get("X-Error-Code") == "GatedRepo":
		next = "the model is gated, so accept its terms on its page and set HF_TOKEN"
	case resp.StatusCode == http.StatusTooManyRequests:
		next = "wait a few minutes, or set HF_TOKEN for a higher limit"
	case resp.StatusCode < http.StatusInternalServerError:
		next = "the model is not to be had there, so check HF_ENDPOINT and HF_TOKEN"
	}
	return nil, fmt.Errorf("%s answered %d %s: %s; %s", c.endpoint.Host, resp.StatusCode, http.StatusText(resp.StatusCode), next, byHand)
}

// authorizer adds the token hop by hop, and only for the hub itself. Go would
// forward it to subdomains and other ports on a redirect.
type authorizer struct{ *Client }

func (a authorizer) RoundTrip(req *http.Request) (*http.Response, error) {
	if a.token != "" && req.URL.Scheme == a.endpoint.Scheme && req.URL.Host == a.endpoint.Host {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+a.token)
	}
	return transport.Network().RoundTrip(req)
}
