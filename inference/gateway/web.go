package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"hearth/inference"
	"hearth/inference/internal/lmstudio"
	"hearth/inference/internal/transport"
	"hearth/inference/internal/web"
	"hearth/inference/ledger"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/store/config"
	"hearth/store/vault"
)

// maxQuery is in characters, and is Tavily's and Brave's own limit.
const maxQuery = 400

// Web returns the [web] settings in force.
func (g *Gateway) Web() config.Web { return g.settings().Web }

// SearchWeb masks the query, whichever model wrote it. Even an engine on this computer passes a query on,
// so every search obeys the offline switch and enters the ledger.
func (g *Gateway) SearchWeb(ctx context.Context, query string, secrets *mask.Known) (s inference.WebSearch, _ error) {
	masker, err := g.Masker()
	if err != nil {
		return s, err
	}
	masker.Known = secrets
	s.Query = strings.Join(strings.Fields(masker.Text(query)), " ")
	s.Masked = masker.Count
	if s.Query == "" || len([]rune(s.Query)) > maxQuery {
		return s, fmt.Errorf("a query has 1 to %d characters", maxQuery)
	}
	ctx, release, err := g.offlineSwitch.pass(ctx)
	if err != nil {
		return s, err
	}
	defer release()
	to, search, err := g.engine(ctx, g.Web())
	if err != nil {
		return s, err
	}
	failed := g.record(ctx, ledger.Entry{To: to, Why: ledger.WebSearch, Bytes: len(s.Query), Masked: s.Masked}, s.Query+"\n")
	if s.Hits, err = search(ctx, s.Query); err != nil {
		failed()
	}
	s.Hits = web.Usable(s.Hits)
	return s, offlineOr(ctx, err)
}

type searcher func(ctx context.Context, query string) ([]inference.WebHit, error)

// engine returns the client for the chosen provider, and what the ledger calls it.
func (g *Gateway) engine(ctx context.Context, settings config.Web) (to string, _ searcher, err error) {
	var key string
	if name := WebKeyName(settings.Provider); name != "" {
		key, err = g.settings().Vault.Get(ctx, name)
		if errors.Is(err, vault.ErrNotFound) {
			err = fmt.Errorf("%s needs a key; enter it in the AI Manager under Web search, or with `hearth web key`", settings.Provider)
		}
		if err != nil {
			return "", nil, err
		}
	}
	e, direct := web.Named(settings.Provider)
	if !direct {
		return g.mcpEngine(ctx, settings, key)
	}
	e.URL, e.Key, e.Transport = cmp.Or(e.URL, settings.SearXNG), key, transport.Search()
	u, err := url.Parse(e.URL)
	if err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
		return "", nil, errors.New("set web.searxng_url to the address of a SearXNG instance, " +
			"such as https://searx.example.org, without a password")
	}
	return u.Host, e.Search, nil
}

func (g *Gateway) mcpEngine(ctx context.Context, settings config.Web, key string) (to string, _ searcher, _ error) {
	with := lmstudio.Integration{Type: "ephemeral_mcp", Key: key}
	switch settings.Provider {
	case config.WebMCPTavily:
		with.Label = "tavily"
		with.URL = "https://mcp.tavily.com/mcp/"
		with.Headers = map[string]string{"Authorization": "Bearer " + key}
	case config.WebMCPBrightData:
		with.Label, with.URL = "brightdata", "https://mcp.brightdata.com/mcp?token="+url.QueryEscape(key)
	default:
		with = (lmstudio.Integration{Type: "plugin", ID: strings.TrimSpace(settings.Plugin)})
		if with.ID == "" {
			return "", nil, errors.New("set web.lmstudio_plugin to the ID of an MCP server in LM Studio, such as mcp/brave-search")
		}
	}
	p, err := g.lmStudioProfile(settings.Profile)
	if err != nil {
		return "", nil, err
	}
	own, err := g.key(ctx, p, "")
	if err != nil {
		return "", nil, err
	}
	e, err := endpoint(p, own, transport.Search())
	client := &lmstudio.Client{Endpoint: e, Prefer: p.Prefer}
	return cmp.Or(with.ID, with.Label) + " through " + destination(p), func(ctx context.Context, query string) ([]inference.WebHit, error) {
		return client.Search(ctx, with, query)
	}, err
}

// lmStudioProfile returns the named one, or else the first whose model may use the web.
func (g *Gateway) lmStudioProfile(name string) (profile.Profile, error) {
	all, err := g.profiles.List()
	for _, p := range all {
		switch {
		case p.Provider != profile.LMStudio || p.Embeds || name != "" && !strings.EqualFold(p.Name, name):
		case p.Web == profile.WebNever:
			err = fmt.Errorf("the profile %s would do the search, but its web access is never; change that, or web.lmstudio_profile",
				p.Name)
		default:
			return p, nil
		}
	}
	return profile.Profile{}, cmp.Or(err,
		errors.New("this search provider needs a profile of LM Studio; add one, or fix web.lmstudio_profile"))
}

// WebKeyName is the name in the vault of a search provider's key, or empty if it takes none.
func WebKeyName(provider string) string {
	switch provider {
	case "tavily", "brave", config.WebMCPTavily, config.WebMCPBrightData:
		return "web-key/" + strings.TrimPrefix(provider, "lmstudio-")
	}
	return ""
}

// SaveWebKey puts a provider's key in the vault.
func (g *Gateway) SaveWebKey(ctx context.Context, provider, key string) error {
	name, key := WebKeyName(provider), strings.TrimSpace(key)
	if name == "" {
		return fmt.Errorf("%s takes no key; the providers that do are tavily, brave, %s and %s",
			provider, config.WebMCPTavily, config.WebMCPBrightData)
	}
	if key == "" || checkKey(key) != nil {
		return errors.New("give the key alone, as one word")
	}
	return g.settings().Vault.Put(ctx, name, key)
}

// CheckPage says why ReadPage would refuse an address, as far as that is known without the network.
func (g *Gateway) CheckPage(address string, secrets *mask.Known) error {
	_, err := g.pageURL(address, secrets)
	return err
}

func (g *Gateway) pageURL(address string, secrets *mask.Known) (*url.URL, error) {
	u, err := web.Parse(address)
	if err != nil {
		return nil, err
	}
	masker, err := g.Masker()
	if err != nil {
		return nil, err
	}
	masker.Known = secrets
	query, _ := url.QueryUnescape(u.RawQuery) // one that does not decode is checked as it stands
	masker.Text(address + "\n" + u.Path + "\n" + query)
	if masker.Count > 0 {
		return nil, errors.New("the address holds what looks like a secret, so it is not read")
	}
	return u, nil
}

// ReadPage fetches a page from the public internet.
func (g *Gateway) ReadPage(ctx context.Context, address string, secrets *mask.Known) (inference.WebPage, error) {
	u, err := g.pageURL(address, secrets)
	if err != nil {
		return inference.WebPage{}, err
	}
	page, err := web.Fetch(ctx, outbound{gateway: g, why: ledger.WebPage, via: transport.Public()}, u)
	if errors.Is(err, inference.ErrOffline) {
		err = inference.ErrOffline
	}
	return page, err
}
