package gateway

import (
	"context"
	"errors"
	"strings"

	"hearth/inference/profile"
	"hearth/inference/service"
	"hearth/store/vault"
)

// SaveProfile stores p in place of the profile named old, or for an empty old as a new one, and saves it as its
// service's remembered settings. typedKey, if set, goes into the vault; else a key that is there follows the profile.
func (g *Gateway) SaveProfile(ctx context.Context, old string, p profile.Profile, typedKey string) error {
	var before profile.Profile
	p, err := g.PinHost(ctx, p)
	if err == nil {
		err = g.profiles.CheckSave(old, p)
	}
	if err == nil && old != "" {
		before, err = g.profiles.Find(old)
	}
	// The key comes first, as the user may decline to unlock the vault.
	if err == nil && p.KeyInVault {
		err = g.saveKey(ctx, before, p, strings.TrimSpace(typedKey))
	}
	switch {
	case err != nil:
	case old == "":
		err = g.profiles.Add(p)
	default:
		err = g.profiles.Update(old, p)
	}
	if err == nil && before.KeyInVault && (!p.KeyInVault || p.Name != old) {
		err = g.settings().Vault.Delete(before.KeyName())
	}
	// An address on a host would be another server in the next profile.
	if err != nil || p.Embeds || p.Via != "" {
		return err
	}
	return g.profiles.Remember(service.Of(p).ID, p)
}

func (g *Gateway) saveKey(ctx context.Context, before, p profile.Profile, key string) (err error) {
	switch {
	case key != "":
		if err := checkKey(key); err != nil {
			return err
		}
	case !before.KeyInVault || service.Of(before).ID != service.Of(p).ID:
		return errors.New("the profile needs an API key for this service; enter one, or add --ask-key")
	case before.Name == p.Name:
		return nil
	default:
		key, err = g.settings().Vault.Get(ctx, before.KeyName())
		if errors.Is(err, vault.ErrNotFound) {
			return nil // there is nothing to move, and the next request says so
		} else if err != nil {
			return err
		}
	}
	return g.settings().Vault.Put(ctx, p.KeyName(), key)
}

// RemoveProfile deletes a profile and its key.
func (g *Gateway) RemoveProfile(name string) error {
	if err := g.profiles.Remove(name); err != nil {
		return err
	}
	return g.settings().Vault.Delete(profile.Profile{Name: name}.KeyName())
}
