package route

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/sessions/runner"
)

func TestParse(t *testing.T) {
	const stays, opaque = "stays", "opaque"
	for line, want := range map[string]string{
		"ssh web": "web: ssh -- web",
		"ssh -Ap 2222 -L 80:x:80 -i key me@web -v":  "web: ssh -p 2222 -i key -- me@web",
		"ssh -t -oSetEnv=TOKEN=x -J hop web tmux a": "web: ssh -J hop -- web",
		"ssh web uptime":                                          stays,
		"ssh -W db:22 hop":                                        stays,
		"ssh -NL 80:x:80 web":                                     stays,
		"docker exec -it web sh":                                  "container web: docker exec -i web",
		"docker exec -itu root -e KEY=x web bash -l":              "container web: docker exec -u root -i web",
		"docker -c prod container exec --user=0 -w /x -ti web sh": "container web: docker -c prod container exec --user=0 -i web",
		"docker compose -f a.yml exec --index 2 db sh":            "container db: docker compose -f a.yml exec --index 2 -T db",
		"/bin/sh /usr/bin/docker exec -it web sh":                 "container web: /usr/bin/docker exec -i web",
		"docker logs -f exec":                                     stays,
		"docker run -it debian":                                   opaque,
		"docker run -p 80:80 nginx":                               stays,
		"podman exec -itl sh":                                     opaque,
		"kubectl -n shop exec -it pod/web -c app -- sh -c x":      "pod web: kubectl exec -i -n shop -c app pod/web --",
		"kubectl exec --stdin --tty deploy/web --context=a sh":    "pod deploy/web: kubectl exec -i --context=a deploy/web --",
		"kubectl --token abc exec -it web -- sh":                  opaque,
		"kubectl -n exec get pods -w":                             stays,
		"mosh-client 10.0.0.1 60001":                              opaque,
		"vim ssh":                                                 stays,
	} {
		hop, verdict := Parse(strings.Fields(line), "/", nil)
		got := map[Verdict]string{Stays: stays, Opaque: opaque, Follows: hop.String() + ": " + strings.Join(hop.Argv, " ")}[verdict]
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestAHopStoresNoSecret(t *testing.T) {
	hop, _ := Parse([]string{"kubectl", "exec", "-it", "web"}, "/", runner.Env{"KUBECONFIG=/k", "AWS_SECRET_ACCESS_KEY=hunter2"})
	hop.secrets.setPassword("hunter2")
	if stored, _ := json.Marshal(hop); strings.Contains(string(stored), "hunter2") || !strings.Contains(string(stored), "KUBECONFIG=/k") {
		t.Errorf("stored: %s", stored)
	}
}

func TestAFollowedLineNamesItsTarget(t *testing.T) {
	words := rapid.SampledFrom(strings.Fields("exec compose container -it -itu -u -n -p -o -F -- - --user=0 -e web db sh"))
	rapid.Check(t, func(t *rapid.T) {
		program := rapid.SampledFrom([]string{"ssh", "docker", "kubectl", "docker-compose"}).Draw(t, "program")
		argv := append([]string{program}, rapid.SliceOfN(words, 0, 8).Draw(t, "words")...)
		if hop, verdict := Parse(argv, "/", nil); verdict == Follows && (hop.Argv[0] != program || !slices.Contains(hop.Argv, hop.Name)) {
			t.Fatalf("%q gives %+v", argv, hop)
		}
	})
}
