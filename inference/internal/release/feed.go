package release

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"hearth/inference/internal/download"
	"hearth/inference/internal/hardware"
	"hearth/inference/internal/transport"
)

// buildPointer is the only file of a stable release. It holds the tag of the nightly build that has the programs.
const buildPointer = "nightly-tag.txt"

// listing is a release in GitHub's API.
type listing struct {
	Tag    string  `json:"tag_name"`
	Draft  bool    `json:"draft"`
	Assets []asset `json:"assets"`
}

type asset struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	Digest string `json:"digest"`
	URL    string `json:"browser_download_url"`
}

func isPlainTag(tag string) bool { return regexp.MustCompile(`^\w[\w.]{0,40}$`).MatchString(tag) }

// build returns the release's archive whose name ends in suffix.
func (l listing) build(suffix, backend string) (Release, bool) {
	for _, a := range l.Assets {
		digest := regexp.MustCompile(`^sha256:([0-9a-f]{64})$`).FindStringSubmatch(a.Digest)
		if digest != nil && !l.Draft && isPlainTag(l.Tag) && a.Name == "llama-"+l.Tag+suffix && a.Size > 0 {
			return Release{l.Tag + "-" + backend, a.URL, download.File{Path: a.Name, Size: a.Size, Digest: digest[1]}}, true
		}
	}
	return Release{}, false
}

// Latest returns this computer's build of the newest stable release. Where the feed names none, as a mirror may not, it
// is the newest nightly that has such a build.
func (f Feed) Latest(ctx context.Context) (Release, error) {
	ctx, dog := transport.Watch(ctx, download.Silence)
	defer dog.Stop()
	backend := f.Backend
	if backend != "cpu" && backend != "vulkan" || runtime.GOOS == "darwin" {
		backend = hardware.Backend()
	}
	suffix := "-bin-" + platform(runtime.GOOS, runtime.GOARCH, backend)
	base := strings.TrimRight(cmp.Or(f.URL, upstream), "/")

	stable, err := f.stable(ctx, base)
	if _, passing := errors.AsType[*unavailableError](err); passing {
		return Release{}, err
	}
	if r, ok := stable.build(suffix, backend); ok {
		return r, nil
	}
	var recent []listing
	if err := f.getJSON(ctx, base+"?per_page=10", &recent); err != nil {
		return Release{}, err
	}
	for _, l := range recent {
		if r, ok := l.build(suffix, backend); ok {
			return r, nil
		}
	}
	return Release{}, fmt.Errorf("no recent release of llama.cpp has a file llama-…%s with a digest; "+
		"build llama-server, and name it in models.llama_server", suffix)
}

// stable returns the release that has the programs of the newest stable one.
func (f Feed) stable(ctx context.Context, base string) (l listing, err error) {
	if err := f.getJSON(ctx, base+"/latest", &l); err != nil {
		return listing{}, err
	}
	i := slices.IndexFunc(l.Assets, func(a asset) bool { return a.Name == buildPointer })
	if i < 0 {
		return l, nil
	}
	resp, err := f.get(ctx, l.Assets[i].URL, http.Header{})
	if err != nil {
		return listing{}, err
	}
	defer resp.Body.Close()
	content, err := io.ReadAll(io.LimitReader(resp.Body, 100))
	tag := strings.TrimSpace(string(content))
	if err != nil || !isPlainTag(tag) {
		return listing{}, err
	}
	var nightly listing
	err = f.getJSON(ctx, base+"/tags/"+tag, &nightly)
	return nightly, err
}

func (f Feed) getJSON(ctx context.Context, address string, into any) error {
	resp, err := f.get(ctx, address, http.Header{"Accept": {"application/vnd.github+json"}})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxListing)).Decode(into); err != nil {
		return fmt.Errorf("the list of llama.cpp's releases is unreadable (%w); check the network; %s", err, byHand)
	}
	return nil
}

// unavailableError is a failure that may be temporary, so it does not justify falling back to a nightly build.
type unavailableError struct{ error }

func (e *unavailableError) Unwrap() error { return e.error }

// Replaces reports whether r is worth installing over a build. An older one for the same backend is not.
func (r Release) Replaces(installed Build) bool {
	tag, backend, _ := strings.Cut(r.Version, "-")
	oldTag, oldBackend, _ := strings.Cut(installed.Version, "-")
	number, err := strconv.Atoi(strings.TrimPrefix(tag, "b"))
	oldNumber, oldErr := strconv.Atoi(strings.TrimPrefix(oldTag, "b"))
	if err != nil || oldErr != nil || backend != oldBackend {
		return r.Version != installed.Version
	}
	return number > oldNumber
}
