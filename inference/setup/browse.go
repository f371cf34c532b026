package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/inference/internal/hub"
	"hearth/inference/internal/mlx"
	"hearth/store/policy"
)

// TokenName is the name of the Hugging Face token in the vault.
const TokenName = "token/huggingface"

// RunsMLX says that this computer can run MLX models.
const RunsMLX = mlx.Native

// Hit is a repository that a search found.
type Hit = hub.Hit

// ErrGated is wrapped by the error for a model whose terms must be accepted first.
var ErrGated = hub.ErrGated

func (in Installer) hub(why string) (*hub.Client, error) {
	if err := policy.InForce().Check(policy.Downloads); err != nil {
		return nil, err
	}
	return hub.New(in.network(why), func(ctx context.Context) (string, error) {
		if !in.HasToken() {
			return "", nil
		}
		return in.Vault.Get(ctx, TokenName)
	})
}

// HasToken reports whether the vault holds a token, without unlocking it.
func (in Installer) HasToken() bool {
	if in.Vault == nil {
		return false
	}
	names, _ := in.Vault.Names()
	return slices.Contains(names, TokenName)
}

// SetToken keeps a Hugging Face token in the vault.
func (in Installer) SetToken(ctx context.Context, token string) error {
	token = strings.TrimSpace(token)
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("give the token alone, as one word; huggingface.co/settings/tokens makes one")
	}
	return in.Vault.Put(ctx, TokenName, token)
}

// Search returns up to limit repositories of GGUF models, or of MLX models.
func (in Installer) Search(ctx context.Context, words string, forMLX bool, limit int) ([]Hit, error) {
	client, err := in.hub("model search")
	if err != nil {
		return nil, err
	}
	format := "gguf"
	if forMLX {
		format = "mlx"
	}
	return client.Search(ctx, strings.TrimSpace(words), format, limit)
}

// Listing is a repository's quantisations, from the smallest, judged for this computer.
type Listing struct {
	Hit
	Variants []Candidate
	computer Computer
}

// SplitReference reads REPO[:QUANT], also as a page's address.
func SplitReference(reference string) (repository, quantisation string) {
	reference = strings.TrimPrefix(strings.TrimSpace(reference), "https://")
	reference = strings.TrimPrefix(strings.TrimPrefix(reference, "huggingface.co/"), "hf.co/")
	reference, _, _ = strings.Cut(reference, "?")
	if parts := strings.Split(reference, "/"); len(parts) > 2 {
		if file := parts[len(parts)-1]; strings.HasSuffix(file, ".gguf") {
			quantisation = file
		}
		return parts[0] + "/" + parts[1], quantisation
	}
	repository, quantisation, _ = strings.Cut(reference, ":")
	return repository, quantisation
}

// Browse reads a repository as of its current commit.
func (in Installer) Browse(ctx context.Context, repository string) (Listing, error) {
	client, err := in.hub("model details")
	if err != nil {
		return Listing{}, err
	}
	r, err := client.Repository(ctx, repository)
	if err != nil {
		return Listing{}, err
	}
	title := path.Base(repository)
	if cut := len(title) - len("-gguf"); cut > 0 && strings.EqualFold(title[cut:], "-gguf") {
		title = title[:cut]
	}
	shared := Candidate{Repository: repository, Commit: r.Commit, Gated: r.Gated}
	shared.Title = title
	shared.Licence = r.Licence
	shared.Embeds = r.Embeds
	shared.CachePerToken = assumedCache
	// Quantisations share one shape. A gated model hides it, and is listed all the same.
	if largest := r.Variants[len(r.Variants)-1]; largest.Name == hub.MLX {
		shared.MLX = true
	} else if info, err := client.Peek(ctx, r, largest); err == nil {
		shared.Learn(info)
	} else if ctx.Err() != nil {
		return Listing{}, ctx.Err()
	}
	l := Listing{Hit: r.Hit, computer: in.Computer(ctx)}
	for _, v := range r.Variants {
		c := shared
		c.Quantisation = v.Name
		c.Size = v.Size
		c.Files = v.Files
		c.Name = strings.TrimSuffix(strings.ToLower(title+"-"+v.Name), "-mlx")
		if stem, whole := strings.CutSuffix(strings.ToLower(v.Name), ".gguf"); whole {
			c.Name = stem
		}
		c.Name = safeName(c.Name)
		c.judge(l.computer, in.settings().ContextSize)
		l.Variants = append(l.Variants, c)
	}
	return l, nil
}

// safeName makes a model's name of text from elsewhere, with room for a suffix.
func safeName(text string) string {
	isSeparator := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789._", r) }
	words := strings.FieldsFunc(strings.ToLower(text), isSeparator)
	name := strings.Join(words, "-")
	return cmp.Or(name[:min(len(name), 80)], "model")
}

// Pick returns the named quantisation or file. Without a name it takes the
// usual one if that fits, and else the nearest that does.
func (l Listing) Pick(quantisation string) (Candidate, error) {
	usual := []string{"Q4_K_M", "UD-Q4_K_XL", "MXFP4", "Q4_K_S", "IQ4_XS", "Q4_0", "Q5_K_M", "Q6_K", "Q8_0"}
	if l.Variants[0].Embeds {
		usual = slices.Insert(usual, 0, "Q8_0", "F16")
	}
	if quantisation != "" {
		usual = []string{quantisation}
	}
	for _, name := range usual {
		for _, c := range l.Variants {
			named := strings.EqualFold(c.Quantisation, name) || strings.EqualFold(path.Base(c.Files[0].Path), name)
			if named && (quantisation != "" || c.Fit == Fits) {
				return c, nil
			}
		}
	}
	if quantisation == "" {
		if c, ok := l.largestThatFits(); ok {
			return c, nil
		}
		return l.Variants[0], nil
	}
	var names []string
	for _, c := range l.Variants {
		names = append(names, c.Quantisation)
	}
	return Candidate{}, fmt.Errorf("%s has no quantisation %q; it has %q", l.Repository, quantisation, names)
}

func (l Listing) largestThatFits() (Candidate, bool) {
	for _, c := range slices.Backward(l.Variants) {
		if c.Fit == Fits {
			return c, true
		}
	}
	return Candidate{}, false
}

// Check returns a *TooBigError for a variant that cannot run here.
func (l Listing) Check(c Candidate) error {
	if c.Fit != TooBig {
		return nil
	}
	e := &TooBigError{Model: c, Memory: l.computer.Memory}
	e.Model.Title = c.Label() + " " + c.Quantisation
	other, _ := l.Pick("")
	if other.Fit != Fits {
		use := inference.ForText
		if c.Embeds {
			use = inference.ForEmbedding
		}
		other = best(l.computer, use).Candidate()
		other.judge(l.computer, 0)
	}
	if other.Fit == Fits {
		e.Instead = other
	}
	return e
}

// resolve makes the facts of a model from the catalogue exact.
func (in Installer) resolve(ctx context.Context, c Candidate) (Candidate, error) {
	if c.Path != "" || c.Commit != "" {
		return c, nil
	}
	l, err := in.Browse(ctx, c.Repository)
	if err != nil {
		return c, err
	}
	exact, err := l.Pick(c.Quantisation)
	exact.Name, exact.Title = c.Name, c.Title
	return exact, err
}
