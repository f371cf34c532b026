package schedule

import (
	"slices"
	"testing"

	"hearth/agentcore/swarm"
	"hearth/sessions/hosts"
)

func TestJobFollowsARenamedHost(t *testing.T) {
	t.Parallel()
	b := bookIn(t, t.TempDir())
	save := func(name, address, former string) {
		_, err := b.Core.Hosts.Save(hosts.Host{Name: name, Address: address}, former)
		must(t, err)
	}
	save("db", "127.0.0.1:1", "")
	add(t, b, Job{When: "hourly", Work: swarm.Spec{Script: "true", Hosts: []string{"db", "root@db", "@db"}}})
	save("db-prod", "127.0.0.1:1", "db")
	save("db", "127.0.0.1:2", "")
	_, err := b.Save(Job{Name: "later", When: "hourly", Work: swarm.Spec{Script: "true", Hosts: []string{"db"}}})
	must(t, err)
	for range 2 {
		all, err := b.List()
		must(t, err)
		if !slices.Equal(all[0].Work.Hosts, []string{"db-prod", "root@db-prod", "@db"}) ||
			!all[0].MayChange || all[1].Work.Hosts[0] != "db" {
			t.Fatalf("%+v", all)
		}
		_, err = b.Save(all[0])
		must(t, err)
	}
}
