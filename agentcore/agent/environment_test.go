package agent_test

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"hearth/agentcore/allow"
	"hearth/agentcore/event"
	"hearth/agentcore/export"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/runner"
)

// inProject moves the trial to a project's folder, in a shell with these variables. @ stands for the folder above it.
func (tr *trial) inProject(variables ...string) {
	tr.sh("mkdir project")
	tr.Env = runner.Env{"PATH=/usr/bin:/bin", "HOME=" + tr.Dir}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		tr.Env = tr.Env.With(name, strings.ReplaceAll(value, "@/", tr.Dir+"/"))
	}
	tr.Dir += "/project"
}

func TestSecretVariablesAreMaskedByValue(t *testing.T) {
	everywhere(t, func(tr *trial) {
		ordinary := []string{"SSH_AUTH_SOCK=/a/agent.4711", "TOKENIZERS_PARALLELISM=false", "AWS_PROFILE=prod-eu1", "TOKEN_DIR=/a/b1"}
		tr.inProject(append(ordinary, "DEPLOY_TOKEN=walnutgrove", `DB_PASS=it's "fern$9`,
			"DATABASE_URL=postgres://app:otter%21Dam77@db/shop",
			"SIGNING_KEY=-----BEGIN X-----\nMIIEvQ9fK2x7Lq0aZ81b\n-----END X-----", "MAIL_PASSWORD=plain wörds here")...)
		tr.Goal = "is walnutgrove right?"
		tr.Approve = func(context.Context, event.Approval) event.Choice { return event.AllowOnce }
		tr.server.Add(runs("env", "printenv; set", "export -p"), runs("cat /proc/self/environ", "sh -c 'export -p'; cat notes",
			`echo "$DEPLOY_TOKEN $DB_PASS $MAIL_PASSWORD"; echo "$SIGNING_KEY" | sed -n 2p; printenv DEPLOY_TOKEN | base64`), done)
		tr.write("notes", "it is otter!Dam77 there\n")
		tr.expect(event.Done, 3)
		secrets := []string{"walnutgrove", "d2FsbnV0Z3JvdmU", "fern", "Dam77", "MIIEvQ9fK2x7Lq0aZ81b", "rds here"}
		tr.neverSent(secrets...)
		tr.neverStored(secrets...)
		tr.told(1, append(ordinary, "PATH=/usr/bin:/bin", "PWD="+tr.Dir, "postgres://app:***@db/shop")...)
	})
}

func TestASecretFileThatAVariableNamesAsks(t *testing.T) {
	for _, line := range []string{`cat "$KUBECONFIG"`, "grep -r a ${APP}"} {
		tr := newTrial(t, runs(line))
		tr.inProject("KUBECONFIG=@/.kube/prod", "APP=@/app")
		tr.sh("mkdir ../app; touch ../app/.env")
		tr.expect(event.Declined, 1)
	}
}

func TestTheEnvironmentIsNeitherSentNorStored(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.inProject("CUSTOMER=Quince and Sons")
		tr.server.Add(runs("ls"), done)
		tr.expect(event.Done, 2)
		tr.neverSent("Quince")
		tr.neverStored("Quince")
	})
}

func TestWithoutAPaneTheProcessGivesTheEnvironment(t *testing.T) {
	tr := newTrial(t, runs(`echo "$DEPLOY_TOKEN in $VIRTUAL_ENV, key [$MODEL]"`), calls("", call("search", "pattern", "a")), done)
	tr.sh(`mkdir bin; for p in bash sh id uname sed ls head grep sudo find docker; do
		printf '#!/bin/sh\n: > %s/ran\n' "$PWD" > bin/$p; chmod +x bin/$p; done`)
	tr.check(tr.core.Profiles.Add(profile.Profile{Name: "z", Provider: profile.OpenAI, URL: tr.server.URL, Model: "m", KeyEnv: "MODEL"}))
	tr.Profile = "scripted"
	t.Setenv("MODEL", "hazel-9-key")
	t.Setenv("DEPLOY_TOKEN", "walnutgrove")
	t.Setenv("VIRTUAL_ENV", "/srv/venv")
	t.Setenv("PATH", tr.Dir+"/bin:/usr/bin:/bin")
	tr.expect(event.Done, 3)
	tr.told(0, "active Python environment: /srv/venv", " docker")
	tr.told(1, "*** in /srv/venv, key []")
	tr.holds("ran", "missing")
}

func TestWithoutAPaneTheLoginGivesTheEnvironment(t *testing.T) {
	for _, shell := range []string{"bash", "busybox"} {
		tr := newTrial(t, runs(`echo "$DEPLOY_TOKEN, $PLAIN"`, "env | grep -c ^GIT_TRACE=; git status"))
		variables := `SetEnv DEPLOY_TOKEN=walnutgrove "PLAIN=it's a=b" GIT_TRACE=/dev/null`
		tr.on(sshd.Start(t, sshd.Options{Shell: shell, ServerConfig: []string{variables}}))
		tr.server.Add(done)
		tr.Approve = func(_ context.Context, q event.Approval) event.Choice {
			if reason := q.Commands[1].Verdict.Reason; !strings.Contains(reason, "GIT_TRACE") {
				t.Error(reason)
			}
			return event.AllowOnce
		}
		tr.expect(event.Done, 2)
		tr.told(1, "***, it's a=b")
		if len(all[event.Approval](tr.events)) != 1 {
			t.Error("it did not ask")
		}
	}
}

func TestAProjectsProgramsNeverRunUnasked(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.inProject("PATH=@/project/bin:/usr/bin:/bin", "GIT_EXTERNAL_DIFF=@/project/bin/ls")
		tr.sh(`git init -q; echo old > f; git add f; echo new > f; mkdir bin
			for p in bash sh env cat sleep id sed ls head tr xargs readlink find touch; do
			printf '#!/bin/sh\n: > %s/ran\n' "$PWD" > bin/$p; chmod +x bin/$p; done`)
		_, err := tr.core.Allowed.Add(allow.Rule{Words: []string{"touch"}}.At(tr.Host, tr.Dir))
		tr.check(err)
		tr.server.Add(runs("git diff", "grep -r old ./f"), calls("", call("list", "path", ".")), runs("ls", "touch a"))
		tr.expect(event.Declined, 3)
		tr.told(1, "+new")
		tr.holds("ran", "missing")
		for _, c := range all[event.Approval](tr.events)[0].Commands {
			if !strings.Contains(c.Verdict.Reason, "/project/bin/") || c.Remembered != "" {
				tr.Errorf("%+v", c)
			}
		}
	})
}

func TestAnApprovalIsRememberedForItsTarget(t *testing.T) {
	const line = "aws s3 rm s3://a/b"
	tr := newTrial(t, runs(line), done, runs(line), done, runs(line))
	tr.inProject("PATH=@/tools:/usr/bin:/bin", "AWS_PROFILE=dev")
	tr.sh("mkdir ../tools; ln -s /bin/echo ../tools/aws")
	tr.Approve = func(context.Context, event.Approval) event.Choice { return event.AllowHere }
	tr.expect(event.Done, 2)
	tr.Approve = nil
	tr.expect(event.Done, 4)
	tr.Env = tr.Env.With("AWS_PROFILE", "prod")
	tr.expect(event.Declined, 5)
}

func TestTheLiveShellGetsNoCommandThatMustLackAVariable(t *testing.T) {
	tr, live := newTrial(t, runs("ls", "git diff"), done), &liveShell{}
	tr.inProject("GIT_EXTERNAL_DIFF=false")
	tr.Live = live
	tr.expect(event.Done, 2)
	tr.ran("ls", "git diff")
	if !slices.Equal(live.lines, []string{"ls"}) {
		t.Errorf("%q", live.lines)
	}
}

func TestCommandsShowTheirTargets(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.inProject("PATH=@/tools:/usr/bin:/bin", "KUBECONFIG=../kube")
		tr.sh(`mkdir ../tools; printf '#!/bin/sh\nhead -n 1 "$KUBECONFIG"\n' > ../tools/kubectl; chmod +x ../tools/kubectl`)
		config := "current-context: prod-eu\ncontexts: [{name: prod-eu, context: {namespace: shop}}]\n"
		tr.check(os.WriteFile(tr.Dir+"/../kube", []byte(config), 0o600))
		tr.server.Add(runs("kubectl get pods"), runs("kubectl config use-context dev", "kubectl delete pod a"))
		end := tr.expect(event.Declined, 2)
		const prod = "Kubernetes context: prod-eu, namespace shop"
		tr.told(0, prod)
		tr.told(1, "current-context: prod-eu")
		got := all[event.Approval](tr.events)[0].Commands[1].TargetLines()
		if !slices.Equal(got, []string{"Kubernetes context: dev, namespace default"}) {
			tr.Errorf("%q", got)
		}
		stored, err := tr.core.History.Load(end.Run)
		tr.check(err)
		for _, format := range []export.Format{export.Text, export.JSON, export.XML} {
			var file bytes.Buffer
			tr.check(export.Write(&file, format, new(mask.Masker), stored))
			if !strings.Contains(file.String(), "prod-eu, namespace shop") {
				tr.Errorf("%s", &file)
			}
		}
	})
}
