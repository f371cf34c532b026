// Package mockhub imitates the parts of the Hugging Face Hub that downloads use:
// model info, a paged file tree, and a redirect to a second host for the bytes.
// Every repository holds the same Q4_K_M file.
package mockhub

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"
)

// Commit is the only revision that the hub serves files from.
const Commit = "0123456789abcdef0123456789abcdef01234567"

// Faults are ways for the hub to misbehave.
type Faults struct {
	// Status, if set, answers every request to the hub.
	Status int
	Gated  bool
	// CutAt, if set, is the offset past which the file is never sent.
	CutAt       int
	IgnoreRange bool
	Corrupt     bool
	// Size, if set, is listed in place of the real size.
	Size int64
}

// Hit is one request.
type Hit struct {
	CDN                        bool
	Path, Range, Authorization string
}

// Hub is safe for concurrent use.
type Hub struct {
	// URL is the value for HF_ENDPOINT.
	URL string

	api, cdn *httptest.Server
	content  []byte
	mu       sync.Mutex
	faults   Faults
	hits     []Hit
}

// Start serves content on loopback until Close.
func Start(content []byte) *Hub {
	h := &Hub{content: content}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/models/{owner}/{name}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"sha":%q,"tags":["gguf","license:apache-2.0"]}`, Commit)
	})
	mux.HandleFunc("GET /api/models/{owner}/{name}/tree/"+Commit, h.tree)
	mux.HandleFunc("GET /{owner}/{name}/resolve/"+Commit+"/Model-Q4_K_M.gguf", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, h.cdn.URL+"/blob?Signature=signed", http.StatusFound)
	})
	h.cdn = httptest.NewServer(http.HandlerFunc(h.blob))
	h.api = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch faults := h.record(r, false); {
		case faults.Gated:
			w.Header().Set("X-Error-Code", "GatedRepo")
			w.WriteHeader(http.StatusUnauthorized)
		case faults.Status != 0:
			w.WriteHeader(faults.Status)
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	h.URL = h.api.URL
	return h
}

// Close stops both hosts.
func (h *Hub) Close() {
	h.api.Close()
	h.cdn.Close()
}

// Set replaces the faults.
func (h *Hub) Set(faults Faults) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.faults = faults
}

// Hits returns the requests so far.
func (h *Hub) Hits() []Hit {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.hits)
}

func (h *Hub) record(r *http.Request, cdn bool) Faults {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.hits = append(h.hits, Hit{cdn, r.URL.Path, r.Header.Get("Range"), r.Header.Get("Authorization")})
	return h.faults
}

func (h *Hub) tree(w http.ResponseWriter, r *http.Request) {
	const entry = `{"type":"file","path":%q,"size":%d,"lfs":{"oid":"%x","size":%[2]d,"pointerSize":135}}`
	if !r.URL.Query().Has("cursor") {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?recursive=true&cursor=2>; rel="next"`, h.URL, r.URL.Path))
		fmt.Fprintf(w, `[{"type":"file","path":"README.md","size":10},`+entry+`]`, "mmproj-Q4_K_M.gguf", 1, sha256.Sum256(nil))
		return
	}
	h.mu.Lock()
	size := max(h.faults.Size, int64(len(h.content)))
	h.mu.Unlock()
	fmt.Fprintf(w, "["+entry+"]", "Model-Q4_K_M.gguf", size, sha256.Sum256(h.content))
}

func (h *Hub) blob(w http.ResponseWriter, r *http.Request) {
	faults, content := h.record(r, true), h.content
	if faults.Corrupt {
		content = bytes.Clone(content)
		content[len(content)-1]++
	}
	if faults.IgnoreRange {
		r.Header.Del("Range")
	}
	body := bytes.NewReader(content)
	if faults.CutAt == 0 {
		http.ServeContent(w, r, "blob.bin", time.Time{}, body)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", time.Time{}, cutReader{body, bytes.NewReader(content[:faults.CutAt])})
}

// cutReader has the size of the whole file, and ends early when read.
type cutReader struct{ whole, cut *bytes.Reader }

func (c cutReader) Read(p []byte) (int, error) { return c.cut.Read(p) }

func (c cutReader) Seek(offset int64, whence int) (int64, error) {
	at, err := c.whole.Seek(offset, whence)
	if err != nil {
		return 0, err
	}
	return c.cut.Seek(at, 0)
}
