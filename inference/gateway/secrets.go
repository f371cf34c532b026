package gateway

import (
	"context"
	"fmt"
	"regexp"

	"hearth/inference/mask"
	"hearth/inference/mask/secretfile"
)

// Masker returns a masker with the user's own pattern and the secrets that ReadSecrets found last.
// It does not wait for the disk. Set its Known to mask for a conversation.
func (g *Gateway) Masker() (*mask.Masker, error) {
	masker := &mask.Masker{Shared: g.secrets.Load()}
	if pattern := g.settings().Privacy.MaskPattern; pattern != "" {
		var err error
		if masker.Pattern, err = regexp.Compile(pattern); err != nil {
			return nil, fmt.Errorf("fix the setting privacy.mask_pattern: %w", err)
		}
	}
	return masker, nil
}

// MaskerFor is Masker for text that is stored, which a broken pattern must not stop. known may be nil.
func (g *Gateway) MaskerFor(known *mask.Known) *mask.Masker {
	masker, err := g.Masker()
	if err != nil {
		masker = &mask.Masker{Shared: g.secrets.Load()}
	}
	masker.Known = known
	return masker
}

// ReadSecrets reads the secrets that every masker knows: the vault's, if it opens without a prompt, and those in the
// home folder's secret files. The gateway calls it before each request that it masks.
func (g *Gateway) ReadSecrets(ctx context.Context) {
	known := new(mask.Known)
	if vault := g.settings().Vault; vault != nil {
		known.Add(vault.Readable(ctx)...)
	}
	secretfile.ReadHome(known)
	g.secrets.Store(known)
}
