package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"hearth/inference"
	"hearth/inference/internal/awake"
	"hearth/inference/ledger"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/store/policy"
)

// call is one request to one profile, with the steps that every kind of request shares: the offline switch, the quota,
// the key, masking, the timeout and the ledger.
type call struct {
	gateway *Gateway
	profile profile.Profile
	via     provider
	// ctx is the context that the provider is given.
	ctx    context.Context
	masker *mask.Masker // nil for a model on this computer
	// undo runs at the end.
	undo   []context.CancelFunc
	failed func()
}

// begin prepares a call, and sends nothing. Unless it fails, the caller must call end.
func (g *Gateway) begin(ctx context.Context, p profile.Profile, typedKey string, known *mask.Known) (_ *call, err error) {
	c, settings := &call{gateway: g, profile: p, ctx: ctx}, g.settings()
	defer func() {
		if err != nil {
			err = c.end(err)
		}
	}()
	if err := policy.InForce().Check(policy.AI); err != nil {
		return nil, err
	}
	if p.Leaves() {
		ctx, release, err := g.offlineSwitch.pass(ctx)
		if err != nil {
			return nil, fmt.Errorf("the profile %q is not local: %w", p.Name, err)
		}
		c.ctx, c.undo = ctx, append(c.undo, release)
	}
	if err := g.checkQuota(p); err != nil {
		return nil, err
	}
	key, err := g.key(c.ctx, p, typedKey)
	if err != nil {
		return nil, err
	}
	if c.via, err = g.open(p, key); err != nil {
		return nil, err
	}
	if p.Masked() {
		g.ReadSecrets(c.ctx)
		if c.masker, err = g.Masker(); err != nil {
			return nil, err
		}
		c.masker.Known = cmp.Or(known, new(mask.Known))
		c.masker.Known.Add(key)
	}
	c.limitTime(cmp.Or(p.TimeoutMinutes, settings.Models.TimeoutMinutes))
	if settings.Models.PreventSleep {
		awake.During(c.ctx)
	}
	return c, nil
}

// minute is a variable for the tests.
var minute = time.Minute

type timeoutError struct {
	profile string
	minutes int
}

func (t timeoutError) Error() string {
	return fmt.Sprintf("the request to %q timed out after %d min; raise the profile's timeout, or the setting models.timeout_minutes",
		t.profile, t.minutes)
}

func (c *call) limitTime(minutes int) {
	var cancel context.CancelFunc
	if minutes > 0 {
		c.ctx, cancel = context.WithTimeoutCause(c.ctx, time.Duration(minutes)*minute, timeoutError{c.profile.Name, minutes})
	} else {
		c.ctx, cancel = context.WithCancel(c.ctx)
	}
	c.undo = append(c.undo, cancel)
}

// mask returns text as the profile may see it.
func (c *call) mask(text string) string {
	if c.masker == nil {
		return text
	}
	return c.masker.Text(text)
}

// record notes in the ledger that text is about to leave this computer, if it is.
func (c *call) record(why string, bytes, maskedBefore int, text func() string) {
	if p := c.profile; c.masker != nil {
		entry := ledger.Entry{
			To:      destination(p),
			Why:     cmp.Or(why, "request"),
			Profile: p.Name,
			Model:   p.Model,
			Bytes:   bytes,
			Masked:  maskedBefore + c.masker.Count,
		}
		c.failed = c.gateway.record(c.ctx, entry, text())
	}
}

// end returns err, or the reason behind it if the call was cut short.
func (c *call) end(err error) error {
	if err != nil {
		if timeout, ok := errors.AsType[timeoutError](context.Cause(c.ctx)); ok {
			err = timeout
		}
		if moved, ok := errors.AsType[hostMovedError](err); ok {
			err = moved
		}
		err = offlineOr(c.ctx, err)
		if c.failed != nil && !errors.Is(err, inference.ErrNoTools) {
			c.failed()
		}
	}
	for _, undo := range c.undo {
		undo()
	}
	return err
}

// destination names where p's requests go.
func destination(p profile.Profile) string {
	if p.Provider == profile.CLI {
		return "the " + cmp.Or(p.Tool, "custom") + " tool"
	}
	if u, err := url.Parse(p.URL); err == nil && u.Host != "" {
		return describeAddress(u.Host, p.Via)
	}
	return "this computer"
}

// Refusal says why a request to p would be refused at once: by the policy, the offline switch or the quota. It is nil
// if a fallback could still take the request.
func (g *Gateway) Refusal(p profile.Profile) error {
	if err := policy.InForce().Check(policy.AI); err != nil || p.Fallback != "" && !p.Masked() {
		return err
	}
	if err := g.CheckOnline(); err != nil && p.Leaves() {
		return fmt.Errorf("the profile %q is not local: %w", p.Name, err)
	}
	return g.checkQuota(p)
}

func (g *Gateway) checkQuota(p profile.Profile) error {
	if p.Quota.Tokens == 0 {
		return nil
	}
	spent, err := g.profiles.Spent(p)
	if err == nil && spent.Level == profile.QuotaUsed {
		err = fmt.Errorf("the profile %q has used its quota: %s. "+
			"Raise the quota or reset the count, with `hearth profile` or in the AI Manager", p.Name, spent)
	}
	return err
}

// spend counts tokens, and returns a warning if the quota is running out.
func (c *call) spend(input, output int) (warning string) {
	p := c.profile
	if p.Added.IsZero() {
		return "" // a profile under test, which is not stored
	}
	spent, err := c.gateway.profiles.Spend(p, input, output)
	switch {
	case err != nil && p.Quota.Tokens > 0:
		return fmt.Sprintf("this request was not counted towards the quota: %v", err)
	case err != nil || spent.Level == profile.QuotaFine:
		return ""
	}
	state := map[profile.Level]string{profile.QuotaWarning: "much", profile.QuotaAlarm: "nearly all", profile.QuotaUsed: "all"}[spent.Level]
	return fmt.Sprintf("the profile %q has used %s of its quota: %s", p.Name, state, spent)
}
