package target

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/sessions/runner"
)

func home(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		".kube/config": "current-context: dev\ncontexts:\n- name: dev\n- name: prod-eu\n  context: {namespace: shop}\n",
		"prod.json":    "\ufeff{\"current-context\": \"prod-eu\",\r\n\"users\": [{\"user\": {\"token\": \"t0ps3cret\"}}]}\r\n",
		".aws/config":  "[default]\r\nregion = us-east-1\r\n[profile prod]\r\nregion=eu-west-1\r\n",
		".my.cnf":      "[client]\nhost = db2\npassword = t0ps3cret\n",

		".config/gcloud/active_config":              "work\n",
		".config/gcloud/configurations/config_work": "[core]\nproject = shop-1\naccount = ops@example.org\n",

		".azure/azureProfile.json":     "\ufeff" + `{"subscriptions": [{"name": "Test"}, {"name": "Live", "isDefault": true}]}`,
		".docker/config.json":          `{"currentContext": "colima"}`,
		"infra/.terraform/environment": "staging",
		"venv/pyvenv.cfg":              "home = /usr/bin\n",
	} {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestTargets(t *testing.T) {
	dir := home(t)
	const dev, prod = "Kubernetes context: dev, namespace default", "Kubernetes context: prod-eu, namespace shop"
	for _, c := range []struct{ env, line, want string }{
		{"", "ls; echo kubectl; command -v kubectl; python3 x.py", ""},
		{"", "kubectl delete pod a", dev},
		{"KUBECONFIG=~/prod.json:~/.kube/config", "timeout 5 kubectl get pods | head", prod},
		{"KUBECONFIG=~/prod.json", "kubectl --context=dev -nweb get pods", "Kubernetes context: dev, namespace web"},
		{"KUBECONFIG=~/prod.json", "env -u KUBECONFIG kubectl exec a -- ls -n x", dev},
		{"", "kubectl get pods -A --kubeconfig prod.json", "Kubernetes context: prod-eu, all namespaces"},
		{"", `export KUBECONFIG=$HOME/prod.json:~/.kube/config; sh -c 'helm list -n shop'`, prod},
		{"", "(KUBECONFIG=x; export KUBECONFIG); kubectl get pods", dev},
		{"", "kubectl config use-context prod-eu && kubectl delete pod a", prod},
		{"", "for c in a b; do kubectl --context $c get pods; done", "Kubernetes context: $c"},
		{"HELM_KUBECONTEXT=prod-eu", "helm upgrade a b", prod},
		{"KUBECONFIG=~/prod.json", "sudo -n kubectl get pods", "Kubernetes context: that of the user whom sudo becomes"},
		{"", "aws s3 ls", "AWS profile: default, region us-east-1"},
		{"AWS_PROFILE=test", "aws s3 ls --profile prod", "AWS profile: prod, region eu-west-1"},
		{"AWS_PROFILE=prod AWS_ACCESS_KEY_ID=t0ps3cret", "aws s3 ls", "AWS profile: none, the keys in AWS_ACCESS_KEY_ID"},
		{"", "gcloud compute instances list", "Google Cloud project: shop-1, account ops@example.org"},
		{"", "az vm list", "Azure subscription: Live"},
		{"", "docker run a sh -c x", "Docker context: colima"},
		{"DOCKER_HOST=ssh://me:t0ps3cret@web", "docker ps", "Docker host: ssh://me@web"},
		{"DOCKER_HOST=ssh://web", "docker --context default ps", ""},
		{"CONTAINER_CONNECTION=web", "podman ps", "Podman connection: web"},
		{"AWS_PROFILE=prod", "cd infra && terraform apply", "Terraform workspace: staging; AWS profile: prod, region eu-west-1"},
		{"PGHOST=db PGPASSWORD=t0ps3cret", "psql -Atc 'select 1' -U app shop", "PostgreSQL server: db, database shop, user app"},
		{"URL=postgres://app:t0p@s3cret@db/shop?password=x", `psql "$URL" -c x`, "PostgreSQL server: postgres://app@db/shop"},
		{"", "psql 'host=db password=t0ps3cret dbname=shop'", "PostgreSQL server: db, database shop"},
		{"", "mysql -uroot -pt0ps3cret -e 'select 1' shop", "MySQL server: db2, database shop, user root"},
		{"VIRTUAL_ENV=/srv/app/venv", "python3.12 -m pip install a; pip list", "Python environment: /srv/app/venv"},
		{"VIRTUAL_ENV=/srv/app/venv", "/usr/bin/python3 x; venv/bin/pip install a", "Python environment: ~/venv"},
	} {
		env := append(strings.Fields(strings.ReplaceAll(c.env, "~", dir)), "HOME="+dir)
		finder := Finder{Machine: runner.Local{}, Dir: dir, Env: env}
		var got []string
		for _, found := range finder.Find(t.Context(), strings.ReplaceAll(c.line, ":~", ":"+dir)) {
			got = append(got, strings.ReplaceAll(found.String(), dir, "~"))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s %s: %q, want %q", c.env, c.line, got, c.want)
		}
	}
}

func TestAnyLineGivesTargetsOfOneLine(t *testing.T) {
	dir := home(t)
	words := strings.Fields(`kubectl aws psql mysql docker az terraform sudo env sh -c -n -u --context= -- - $x ${x:1} ` +
		`$((1/0)) $(a) <(a) $'a\nb' '' ; | ( ) cd export a= a=(b) ~ account set workspace select`)
	rapid.Check(t, func(r *rapid.T) {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 8).Draw(r, "words"), " ")
		finder := Finder{Machine: runner.Local{}, Dir: dir, Env: runner.Env{"HOME=" + dir}}
		for _, found := range finder.Find(t.Context(), line) {
			if found.Value == "" || strings.Contains(found.Value, "\n") {
				r.Fatalf("%q", found)
			}
		}
	})
}
