package mockhub

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Repository is what the hub holds under one name.
type Repository struct {
	Files map[string][]byte
	// Sizes are listed in place of the real ones.
	Sizes map[string]int64
	// Token, if set, gates the files.
	Token     string
	MLX       bool
	Downloads int
}

// Put adds a repository, which the search then finds.
func (h *Hub) Put(name string, r Repository) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.repos[name] = r
}

func (h *Hub) repository(name string) Repository {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r, ok := h.repos[name]; ok {
		return r
	}
	file, content := "Model-Q4_K_M.gguf", h.content
	if strings.Contains(strings.ToLower(name), "embed") {
		file, content = "Model.Q8_0.gguf", Embedder()
	}
	return Repository{
		Files: map[string][]byte{file: content, "mmproj-Q4_K_M.gguf": {1}, "README.md": {'#'}},
		Sizes: map[string]int64{file: h.faults.Size},
	}
}

func nameIn(r *http.Request) string { return r.PathValue("owner") + "/" + r.PathValue("name") }

func (h *Hub) info(name string) string {
	r, gated, format := h.repository(name), "false", "gguf"
	if r.Token != "" {
		gated = `"manual"`
	}
	if r.MLX {
		format = "mlx"
	}
	return fmt.Sprintf(`{"id":%q,"sha":%q,"downloads":%d,"gated":%s,"tags":[%q,"license:apache-2.0"]}`,
		name, Commit, r.Downloads, gated, format)
}

// page sends two entries at a time, after a first page that is empty.
func (h *Hub) page(w http.ResponseWriter, r *http.Request, entries []string) {
	query := r.URL.Query()
	end, _ := strconv.Atoi(query.Get("cursor"))
	if end < len(entries) {
		query.Set("cursor", strconv.Itoa(end+2))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, h.URL, r.URL.Path, query.Encode()))
	}
	fmt.Fprintf(w, "[%s]", strings.Join(entries[max(end-2, 0):min(end, len(entries))], ","))
}

func (h *Hub) search(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	repos := maps.Clone(h.repos)
	h.mu.Unlock()
	var entries []string
	for _, name := range slices.SortedFunc(maps.Keys(repos), func(a, b string) int { return repos[b].Downloads - repos[a].Downloads }) {
		if strings.Contains(strings.ToLower(name), strings.ToLower(r.FormValue("search"))) &&
			repos[name].MLX == (r.FormValue("filter") == "mlx") {
			entries = append(entries, h.info(name))
		}
	}
	h.page(w, r, entries)
}

func (h *Hub) tree(w http.ResponseWriter, r *http.Request) {
	repo := h.repository(nameIn(r))
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(repo.Files)) {
		content := repo.Files[name]
		size := max(repo.Sizes[name], int64(len(content)))
		kept := fmt.Sprintf(`"oid":"%040d","lfs":{"oid":"%x","size":%d,"pointerSize":135}`, 0, sha256.Sum256(content), size)
		if ext := path.Ext(name); ext != ".gguf" && ext != ".safetensors" {
			kept = fmt.Sprintf(`"oid":"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", size, content)))
		}
		entries = append(entries, fmt.Sprintf(`{"type":"file","path":%q,"size":%d,%s}`, name, size, kept))
	}
	h.page(w, r, entries)
}

func (h *Hub) resolve(w http.ResponseWriter, r *http.Request) {
	name, file, _ := strings.Cut(r.URL.Path[1:], "/resolve/"+Commit+"/")
	switch repo, token := h.repository(name), r.Header.Get("Authorization"); {
	case repo.Token != "" && token == "":
		w.Header().Set("X-Error-Code", "GatedRepo")
		w.WriteHeader(http.StatusUnauthorized)
	case repo.Token != "" && token != "Bearer "+repo.Token:
		w.Header().Set("X-Error-Code", "GatedRepo")
		w.WriteHeader(http.StatusForbidden)
	case repo.Files[file] == nil:
		http.NotFound(w, r)
	default:
		http.Redirect(w, r, h.cdn.URL+"/blob?"+url.Values{"repository": {name}, "file": {file}, "Signature": {"signed"}}.Encode(),
			http.StatusFound)
	}
}
