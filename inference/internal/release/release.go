// Package release installs llama.cpp's own builds of llama-server, side by side,
// and keeps the one before for a rollback.
package release

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hearth/inference"
	"hearth/inference/internal/download"
)

const (
	upstream   = "https://api.github.com/repos/ggml-org/llama.cpp/releases"
	maxListing = 32 << 20
	byHand     = "you can also fetch a release from github.com/ggml-org/llama.cpp yourself and run `hearth model runtime import FILE`"
)

// Release is one build's archive.
type Release struct {
	// Version is the tag and the backend, such as b9222-vulkan.
	Version string
	URL     string
	download.File
}

// Feed is where releases come from.
type Feed struct {
	// URL lists releases as GitHub's API does; empty is upstream's.
	URL string
	// Backend is cpu or vulkan; anything else takes what suits this computer.
	Backend string
	Network http.RoundTripper
}

// platform is the part of an asset's name that says what it runs on.
func platform(system, arch, backend string) string {
	arch = strings.Replace(arch, "amd64", "x64", 1)
	switch {
	case system == "darwin":
		return "macos-" + arch + ".tar.gz"
	case system == "windows" && arch == "arm64": // it has no Vulkan build
		return "win-cpu-arm64.zip"
	case system == "windows":
		return "win-" + backend + "-" + arch + ".zip"
	case system != "linux":
		return system + "-" + arch + ".tar.gz"
	case backend == "vulkan":
		return "ubuntu-vulkan-" + arch + ".tar.gz"
	}
	return "ubuntu-" + arch + ".tar.gz"
}

func (f Feed) get(ctx context.Context, address string, header http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("models.runtime_releases, or an address that it lists, is not a URL; correct or clear the setting")
	}
	req.Header = header
	req.Header.Set("User-Agent", "hearth")
	resp, err := (&http.Client{Transport: f.Network}).Do(req)
	if cause := errors.Unwrap(err); errors.Is(err, inference.ErrOffline) || errors.Is(err, context.Canceled) {
		return nil, &unavailableError{cause}
	} else if err != nil {
		return nil, &unavailableError{
			fmt.Errorf("cannot reach %s for llama-server (%w); check the network; %s", req.URL.Host, cause, byHand),
		}
	}
	if resp.StatusCode == http.StatusOK || resp.StatusCode == http.StatusPartialContent {
		return resp, nil
	}
	resp.Body.Close()
	next := "try again later"
	limited := resp.StatusCode == http.StatusTooManyRequests || resp.Header.Get("X-Ratelimit-Remaining") == "0"
	if limited {
		next = "this address has asked too often, so wait an hour"
	}
	err = fmt.Errorf("%s answered %d %s: %s; %s", req.URL.Host, resp.StatusCode, http.StatusText(resp.StatusCode), next, byHand)
	if limited || resp.StatusCode >= http.StatusInternalServerError {
		return nil, &unavailableError{err}
	}
	return nil, err
}

// Install downloads a release, checks it, and makes it the current build.
func (r Registry) Install(ctx context.Context, feed Feed, release Release, progress func(done int64)) error {
	dir := filepath.Join(r.Dir, "download")
	lock, err := download.Lock(dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	source := func(ctx context.Context, _ download.File, header http.Header) (*http.Response, error) {
		return feed.get(ctx, release.URL, header)
	}
	if err := download.All(ctx, source, []download.File{release.File}, dir, progress); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return r.add(ctx, release.In(dir), release.Version)
}

// Refresh follows the update policy, at most once a day, and only where a build is installed.
func (r Registry) Refresh(ctx context.Context, feed Feed, policy string) error {
	state := r.State()
	if policy != "notify" && policy != "automatic" || state.Current.Version == "" || time.Since(state.Checked) < 24*time.Hour {
		return nil
	}
	latest, err := feed.Latest(ctx)
	if err != nil {
		return err
	}
	fresh := latest.Replaces(state.Current) && latest.Version != state.Rejected
	if fresh && policy == "automatic" {
		err = r.Install(ctx, feed, latest, func(int64) {})
		if ctx.Err() != nil {
			return err // it resumes at the next start
		}
	}
	return errors.Join(err, r.change(func(state *State) error {
		state.Checked = time.Now()
		if fresh && state.Current.Version != latest.Version {
			state.Available = latest.Version
		}
		return nil
	}))
}
