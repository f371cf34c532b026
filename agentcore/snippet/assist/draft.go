package assist

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hearth/agentcore"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/knowledge/gather"
	"hearth/store/policy"
)

// Draft is a request that is ready to go. Nothing of it has left this computer.
type Draft struct {
	Profile profile.Profile
	// Fallback names the cloud that would get it without asking if the profile fails.
	Fallback string
	// Text is the whole request as the model would get it, and Hidden counts the secrets that are kept out of it.
	Text    string
	Hidden  int
	Sources gather.Sources

	core    *agentcore.Core
	job     *job
	request inference.Request
	notes   []string
}

// Do asks the model. on, which may be nil, sees its reply come in.
func Do(ctx context.Context, core *agentcore.Core, r Request, on func(inference.Event)) (Result, error) {
	draft, err := Prepare(ctx, core, r)
	if err != nil {
		return Result{}, err
	}
	return draft.Send(ctx, on)
}

// Prepare writes the request, for the user to see before it is sent.
func Prepare(ctx context.Context, core *agentcore.Core, r Request) (*Draft, error) {
	r.Kind, r.Count = cmp.Or(strings.ToLower(r.Kind), DiagramKinds()[0]), max(r.Count, 1)
	if err := cmp.Or(core.Policy().Check(policy.AI), r.check()); err != nil {
		return nil, err
	}
	chosen, err := core.Skills.Chosen(r.Skills)
	if err != nil {
		return nil, err
	}
	core.Gateway.ReadSecrets(ctx)
	j, err := newJob(core, r)
	if err != nil {
		return nil, err
	}
	route := inference.Request{Profile: r.Profile, For: r.Action.Role()}
	if profile, err := core.Hosts.ProfileOf(r.Host); r.Host != "" && err == nil {
		route.Connection = profile
	}
	to, err := core.Gateway.Choose(route)
	if err != nil {
		return nil, err
	}
	d := &Draft{Profile: to.Profile, Fallback: core.Profiles.UnaskedCloud(to.Profile), core: core, job: j}
	d.request = inference.Request{Profile: to.Profile.Name, Why: "snippet", Secrets: j.Secrets, Masked: j.redactor.count, Retracts: true}
	d.Sources, d.notes = core.Gatherer.Gather(ctx, gather.Query{
		To: to, Use: route.For.Kind(), Text: r.Language + " " + j.Instruction, Host: r.Host, Secrets: j.Secrets,
		Skills: chosen, OnlySkills: r.Action == Diagram || r.Action == Art, Draft: true,
	})
	text, err := j.fill(&d.request, to, d.Sources)
	if err != nil {
		return nil, err
	}
	d.Text, d.Hidden = text, j.redactor.count
	for _, s := range d.Sources {
		d.Hidden += s.Masked
	}
	return d, nil
}

// Send asks the model. on, which may be nil, sees its reply come in.
func (d *Draft) Send(ctx context.Context, on func(inference.Event)) (Result, error) {
	d.core.Gatherer.CountSkills(d.Sources)
	reply, err := d.core.Gateway.Chat(ctx, d.request, on)
	if err != nil {
		return Result{}, err
	}
	result, err := d.job.read(reply, reply.Masked > d.request.Masked)
	notes := slices.Concat(result.Notes, d.notes)
	if len(d.Sources) > 0 {
		notes = append(notes, "sent along: "+d.Sources.Summary())
	}
	result.Profile = reply.Profile
	result.Notes = slices.DeleteFunc(append(notes, reply.Warning), func(note string) bool { return note == "" })
	return result, err
}

// Role is the one whose profile does the action, unless the user or the host names another.
func (a Action) Role() inference.Use { return a.recipe().role }
