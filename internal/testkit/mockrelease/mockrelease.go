// Package mockrelease imitates llama.cpp's releases in GitHub's API. A stable release names the published build.
// Two nightly builds are newer, and the newest is still without its files, as upstream's is for a while.
package mockrelease

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"time"
)

// Archive returns a release as upstream packs it, whose llama-server is a shell script.
func Archive(tag, script string) []byte {
	dir := "llama-" + tag + "/"
	script = "#!/bin/sh\n" + script + "\n"
	return Pack(script,
		tar.Header{Name: dir, Typeflag: tar.TypeDir},
		tar.Header{Name: dir + "libllama.so", Typeflag: tar.TypeSymlink, Linkname: "libllama.so.0"},
		tar.Header{Name: dir + "libllama.so.0"},
		tar.Header{Name: dir + "llama-server", Mode: 0o755, Size: int64(len(script))})
}

// Runs is a script that hands over to program.
func Runs(program string) string { return fmt.Sprintf(`exec '%s' "$@"`, program) }

// Pack returns a .tar.gz in which each entry holds as much of content as its size says.
func Pack(content string, entries ...tar.Header) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	out := tar.NewWriter(zipped)
	for _, h := range entries {
		if err := out.WriteHeader(&h); err != nil {
			panic(err)
		}
		fmt.Fprint(out, content[:h.Size])
	}
	out.Close()
	zipped.Close()
	return packed.Bytes()
}

// Feed is safe for concurrent use.
type Feed struct {
	// URL is the value for models.runtime_releases.
	URL string

	server   *httptest.Server
	mu       sync.Mutex
	tag      string
	archive  []byte
	digest   [sha256.Size]byte
	status   int
	asked    int
	onlyList bool
}

// Start serves one release on loopback until Close.
func Start(tag, script string) *Feed {
	f := &Feed{}
	f.Publish(tag, script)
	f.server = httptest.NewServer(http.HandlerFunc(f.serve))
	f.URL = f.server.URL + "/repos/ggml-org/llama.cpp/releases"
	return f
}

// Close stops the server.
func (f *Feed) Close() { f.server.Close() }

// Publish replaces the release, and ends all faults.
func (f *Feed) Publish(tag, script string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.tag, f.archive, f.status = tag, Archive(tag, script), 0
	f.digest = sha256.Sum256(f.archive)
}

// Fail answers every request with status; zero damages the archive instead.
func (f *Feed) Fail(status int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.status = status
	if status == 0 {
		f.archive[len(f.archive)/2]++
	}
}

// NewestNightly is the tag of the newest build that has its files.
const NewestNightly = "b999998"

// ServeOnlyList makes the feed a mirror that has nothing but the list and the archives.
func (f *Feed) ServeOnlyList() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.onlyList = true
}

// Asked counts the requests so far.
func (f *Feed) Asked() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.asked
}

func (f *Feed) serve(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.asked++
	switch {
	case f.status != 0:
		w.WriteHeader(f.status)
	case r.URL.Path == "/blob":
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(f.archive))
	case strings.HasPrefix(r.URL.Path, "/download/"):
		http.Redirect(w, r, "/blob", http.StatusFound)
	case r.URL.Path == "/nightly-tag.txt":
		fmt.Fprintln(w, f.tag)
	case strings.HasSuffix(r.URL.Path, "/releases"):
		fmt.Fprintf(w, `[{"tag_name":"b999999","prerelease":true,"assets":[]},%s,%s]`, f.nightly(NewestNightly), f.nightly(f.tag))
	case f.onlyList:
		http.NotFound(w, r)
	case strings.HasSuffix(r.URL.Path, "/latest"):
		fmt.Fprintf(w, `{"tag_name":"v0.3.0","assets":[{"name":"nightly-tag.txt","browser_download_url":"%s/nightly-tag.txt"}]}`,
			f.server.URL)
	default:
		fmt.Fprint(w, f.nightly(path.Base(r.URL.Path)))
	}
}

func (f *Feed) nightly(tag string) string {
	var assets []string
	for platform := range strings.FieldsSeq("macos-arm64 macos-x64 ubuntu-arm64 ubuntu-vulkan-arm64 ubuntu-vulkan-x64 ubuntu-x64") {
		name := fmt.Sprintf("llama-%s-bin-%s.tar.gz", tag, platform)
		assets = append(assets, fmt.Sprintf(`{"name":%q,"size":%d,"digest":"sha256:%x","browser_download_url":"%s/download/%[1]s"}`,
			name, len(f.archive), f.digest, f.server.URL))
	}
	return fmt.Sprintf(`{"tag_name":%q,"prerelease":true,"assets":[%s]}`, tag, strings.Join(assets, ","))
}
