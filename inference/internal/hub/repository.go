package hub

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hearth/inference/internal/download"
	"hearth/inference/internal/gguf"
	"hearth/inference/internal/transport"
)

const (
	maxPages = 50
	// maxHeader is large enough for the largest vocabulary, in a file that stores it first.
	maxHeader = 16 << 20
	// MLX is the name of the one variant in a repository for mlx-lm.
	MLX = "MLX"
)

// Repository is a model's files as of one commit.
type Repository struct {
	Hit
	Commit string
	// Variants go from the smallest to the largest.
	Variants []Variant
}

// Variant is one quantisation, in all its parts.
type Variant struct {
	Name  string
	Files []download.File
	Size  int64
}

func checkRepository(name string) error {
	if !regexp.MustCompile(`^\w[\w.-]{0,95}/\w[\w.-]{0,95}$`).MatchString(name) {
		return fmt.Errorf("%q is not a repository, which is OWNER/NAME; `hearth model search WORDS` finds them", name)
	}
	return nil
}

// Repository reads the named repository as of its current commit.
func (c *Client) Repository(ctx context.Context, name string) (Repository, error) {
	if err := checkRepository(name); err != nil {
		return Repository{}, err
	}
	var info modelInfo
	api := c.endpoint.JoinPath("api/models", name)
	if _, err := c.getJSON(ctx, api.String(), &info); err != nil {
		return Repository{}, err
	}
	if !regexp.MustCompile(`^[0-9a-f]{40}$`).MatchString(info.Commit) {
		return Repository{}, fmt.Errorf("%s names no commit for %s; check HF_ENDPOINT", c.endpoint.Host, name)
	}
	info.ID = name
	files, err := c.tree(ctx, api.JoinPath("tree", info.Commit).String()+"?recursive=true")
	if err != nil {
		return Repository{}, err
	}
	r := Repository{Hit: info.hit(), Commit: info.Commit, Variants: variants(files)}
	if len(r.Variants) == 0 && slices.Contains(info.Tags, "mlx") {
		r.Variants = mlxVariant(files)
	}
	if len(r.Variants) == 0 {
		return r, fmt.Errorf("%s has no whole GGUF model; `hearth model search %s` finds conversions", name, path.Base(name))
	}
	return r, nil
}

func (c *Client) tree(ctx context.Context, page string) (files []download.File, err error) {
	type object struct {
		ID   string `json:"oid"`
		Size int64  `json:"size"`
	}
	for n := 0; page != "" && n < maxPages; n++ {
		var entries []struct {
			object
			Path string  `json:"path"`
			LFS  *object `json:"lfs"`
		}
		if page, err = c.getJSON(ctx, page, &entries); err != nil {
			return nil, err
		}
		for _, e := range entries {
			o := cmp.Or(e.LFS, &e.object)
			if o.Size > 0 && filepath.IsLocal(e.Path) && !strings.Contains(e.Path, `\`) {
				files = append(files, download.File{Path: e.Path, Size: o.Size, Digest: strings.ToLower(o.ID)})
			}
		}
	}
	return files, nil
}

// variants groups split files, and leaves out a model that lacks a part.
func variants(files []download.File) (all []Variant) {
	byPath := map[string]download.File{}
	for _, f := range files {
		byPath[f.Path] = f
	}
	quantisation := regexp.MustCompile(`(?i)(?:^|[-_./])((?:UD-)?(?:[IT]?Q\d(?:_[A-Z0-9]{1,3})*|B?F(?:16|32)|MXFP4(?:_MOE)?))[-./]`)
	for _, f := range files {
		parts, lower := gguf.Parts(f.Path), strings.ToLower(path.Base(f.Path))
		// An mmproj file is a model's vision part, and an imatrix serves to quantise it.
		auxiliary := strings.Contains(lower, "mmproj") || strings.HasPrefix(lower, "imatrix")
		if !strings.HasSuffix(lower, ".gguf") || parts[0] != f.Path || auxiliary {
			continue
		}
		v := Variant{Name: path.Base(f.Path)}
		if m := quantisation.FindAllStringSubmatch(f.Path, -1); m != nil {
			if name := strings.ToUpper(m[len(m)-1][1]); !slices.ContainsFunc(all, func(o Variant) bool { return o.Name == name }) {
				v.Name = name
			}
		}
		for _, name := range parts {
			if part, ok := byPath[name]; ok {
				v.Files, v.Size = append(v.Files, part), v.Size+part.Size
			}
		}
		if len(v.Files) == len(parts) {
			all = append(all, v)
		}
	}
	slices.SortStableFunc(all, func(a, b Variant) int { return cmp.Compare(a.Size, b.Size) })
	return all
}

// mlxVariant takes weights and data, and never the code that a repository may hold.
func mlxVariant(files []download.File) []Variant {
	v := Variant{Name: MLX}
	for _, f := range files {
		dataExtensions := []string{".safetensors", ".json", ".jinja", ".model", ".txt", ".tiktoken"}
		if path.Dir(f.Path) == "." && slices.Contains(dataExtensions, path.Ext(f.Path)) {
			v.Files, v.Size = append(v.Files, f), v.Size+f.Size
		}
	}
	slices.SortStableFunc(v.Files, func(a, b download.File) int { return cmp.Compare(b.Size, a.Size) })
	if len(v.Files) == 0 {
		return nil
	}
	return []Variant{v}
}

// Source serves the files of a repository at a commit.
func (c *Client) Source(repository, commit string) download.Source {
	return func(ctx context.Context, f download.File, header http.Header) (*http.Response, error) {
		escaped := (&url.URL{Path: f.Path}).EscapedPath()
		return c.get(ctx, c.endpoint.JoinPath(repository, "resolve", commit, escaped).String(), header)
	}
}

// Peek reads a variant's facts from the start of its file.
func (c *Client) Peek(ctx context.Context, r Repository, v Variant) (gguf.Info, error) {
	ctx, dog := transport.Watch(ctx, download.Silence)
	defer dog.Stop()
	header := http.Header{"Accept-Encoding": {"identity"}, "Range": {fmt.Sprintf("bytes=0-%d", maxHeader-1)}}
	resp, err := c.Source(r.Repository, r.Commit)(ctx, v.Files[0], header)
	if err != nil {
		return gguf.Info{}, err
	}
	defer resp.Body.Close()
	return gguf.Peek(io.LimitReader(resp.Body, maxHeader))
}
