package swarm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/sessions/hosts"
)

// FollowUp returns the spec of a swarm that gives a further goal to the hosts at some indexes. Each agent continues its
// conversation. The caller sets the mode.
func (s Saved) FollowUp(goal string, indexes []int) Spec {
	spec := s.Spec.AsChosen()
	spec.Goal = goal
	spec.Script = ""
	spec.ScriptName = ""
	spec.TryFirst = false
	spec.Hosts, spec.Follows = nil, map[string]string{}
	for _, i := range indexes {
		if !spec.Here {
			spec.Hosts = append(spec.Hosts, s.Spec.Hosts[i])
			spec.Follows[s.Spec.Hosts[i]] = s.Rows[i].Run
		}
	}
	return spec
}

// earlierSession returns the conversation that a host's run continues, and the profile that it used last. There is none if
// the earlier run is gone, or if the host's name now leads to another machine.
func (a *attempt) earlierSession(host *hosts.Target) (_ *agent.Session, profile string) {
	if host == nil {
		return nil, ""
	}
	core, run := a.store.Core, a.spec.Follows[a.spec.Hosts[a.index]]
	if run == "" {
		return nil, ""
	}
	earlier, findErr := core.History.Find(run)
	session, err := core.Agent.Resume(run)
	if err != nil {
		return nil, ""
	}
	if findErr != nil || session.WasElsewhere(host) {
		session.Close()
		return nil, ""
	}
	return session, earlier.Profile
}

// NewChat starts a chat about a saved swarm, and returns the attachments for its first question.
// profile may be empty; see [Store.CommonProfile]. The results of a script go to the usual profile for chats.
func (st Store) NewChat(id, profile string) (*chat.Chat, []chat.Attachment, error) {
	saved, err := st.Load(id)
	if err != nil {
		return nil, nil, err
	}
	if profile == "" && saved.Spec.Goal != "" {
		if profile, err = st.CommonProfile(saved); err != nil {
			return nil, nil, err
		}
	}
	info := chat.Info{Profile: profile, Origin: fmt.Sprintf("From a swarm on %s", saved.Spec.Where())}
	return chat.Store{Core: st.Core}.Start(info), saved.attachments(), nil
}

// attachments returns the table and the answers. With many hosts it includes only the unusual answers, so that the table fits.
func (s Saved) attachments() (all []chat.Attachment) {
	const few = 20
	if s.Table != nil {
		grid := TabSeparated(s.Table.Grid())
		all = append(all, chat.Attachment{Name: "The table", Text: s.Title + "\n" + s.Table.Summary + "\n\n" + grid})
	}
	if s.Table != nil && len(s.Rows) > few {
		var unusual []Row
		for _, row := range s.Table.Rows[:few] {
			if row.Outlier() || row.Blank() {
				unusual = append(unusual, s.Rows[row.Index])
			}
		}
		s.Rows = unusual
	}
	var answers strings.Builder
	for _, g := range Compare(s.Rows) {
		fmt.Fprintf(&answers, "\n%s (%s):\n%s\n", strings.Join(g.Hosts, ", "), g.Verdict(), strings.TrimSpace(g.Text()))
	}
	if len(s.Rows) > 0 {
		work := cmp.Or(s.Spec.Goal, s.Spec.Script)
		all = slices.Insert(all, 0, chat.Attachment{Name: "The answers of " + Hosts(len(s.Rows)), Text: work + "\n" + answers.String()})
	}
	return all
}

// Search returns the swarms, also those of jobs, whose work, hosts and answers hold every word of query. The newest comes first.
func (st Store) Search(ctx context.Context, query string) (found []Info, _ error) {
	all, err := st.all()
	words := strings.Fields(strings.ToLower(query))
	if err != nil || len(words) == 0 {
		return all, err
	}
	for _, info := range all {
		if err := ctx.Err(); err != nil {
			return found, err
		}
		saved, _ := st.load(info) // if the swarm is damaged, its title is still searched
		texts := []string{info.Title, saved.Spec.Goal, saved.Spec.Script}
		for _, r := range saved.Rows {
			texts = append(texts, r.Host, r.Text())
		}
		whole := strings.ToLower(strings.Join(texts, "\n"))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(whole, word) }) {
			found = append(found, info)
		}
	}
	return found, nil
}
