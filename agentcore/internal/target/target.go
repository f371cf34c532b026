// Package target finds out what a command will act on where its text does not say: the Kubernetes context,
// the cloud account, the container engine, the database or the Python environment.
//
// It reads flags, variables and settings files, and runs none of the user's programs. What it finds is shown
// to the user, and has no part in the decision whether a command may run unasked.
package target

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/inference/mask"
	"hearth/internal/bom"
	"hearth/internal/system"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// Finder looks at one place. It caches the files that it has read, so make a new one once a command has run.
type Finder struct {
	Machine runner.Commander
	Dir     string
	Env     runner.Env
	// Windows says that lists of files are separated by semicolons.
	Windows bool

	files map[string]string
	// switched holds, by the name of a setting, the value that a command such as `kubectl config use-context` gives it.
	switched map[string]string
}

// tools lists the programs that have a target. A version after a program's name does not count.
var tools = []struct {
	programs string
	find     func(*call) []event.Target
}{
	{"kubectl oc helm helmfile k9s kubectx kubens stern flux istioctl velero kubeseal skaffold", kubernetes},
	{"aws eksctl sam cdk", aws},
	{"gcloud gsutil bq", googleCloud},
	{"az", azure},
	{"docker docker-compose", docker},
	{"podman podman-compose", podman},
	{"terraform tofu terragrunt", terraform},
	{"psql pg_dump pg_dumpall pg_restore createdb dropdb createuser dropuser vacuumdb reindexdb pgcli", postgres},
	{"mysql mariadb mysqldump mariadb-dump mysqladmin mariadb-admin", mysql},
	{"python pip pytest uv poetry conda mamba", python},
}

// Find returns the targets of a line. earlier are the lines that will run before it, and may switch to other targets.
func (f *Finder) Find(ctx context.Context, line string, earlier ...string) []event.Target {
	f.switched = map[string]string{}
	for _, before := range earlier {
		f.targets(ctx, before)
	}
	return f.targets(ctx, line)
}

// Chosen returns the targets that are selected in the shell, whatever the command. It reads the default kubeconfig only if hasKubectl.
func (f *Finder) Chosen(ctx context.Context, hasKubectl bool) []event.Target {
	line := "python"
	if hasKubectl || f.Env.Get("KUBECONFIG") != "" {
		line += "; kubectl"
	}
	if f.Env.Get("AWS_PROFILE") != "" {
		line += "; aws"
	}
	if f.Env.Get("DOCKER_HOST")+f.Env.Get("DOCKER_CONTEXT") != "" {
		line += "; docker"
	}
	return f.Find(ctx, line)
}

func (f *Finder) targets(ctx context.Context, line string) []event.Target {
	const mostTargets, longestValue = 12, 300
	var all []event.Target
	for _, c := range readCalls(line, f.Dir, f.Env) {
		c.finder, c.read = f, func(name string) string { return f.read(ctx, name) }
		for _, tool := range tools {
			if !slices.Contains(strings.Fields(tool.programs), strings.TrimRight(c.program, "0123456789.")) {
				continue
			}
			for _, found := range tool.find(&c) {
				found.Value, _ = mask.Text(found.Value)
				found.Value = text.Clip(text.Line(found.Value), longestValue)
				if found.Value != "" && !slices.Contains(all, found) && len(all) < mostTargets {
					all = append(all, found)
				}
			}
		}
	}
	return all
}

const maxFile = 4 << 20

// read returns a file's content, or "" if it cannot be read.
func (f *Finder) read(ctx context.Context, name string) string {
	content, known := f.files[name]
	if known {
		return content
	}
	if local, ok := f.Machine.(runner.Local); ok {
		data, _ := local.ReadFile(ctx, name, maxFile)
		content = string(data)
	} else {
		// A command takes fewer round trips than SFTP does.
		var output strings.Builder
		line := "file=" + runner.Quote(name) + `; [ -f "$file" ] && head -c 4194304 "$file" 2>/dev/null`
		_, _ = f.Machine.Run(ctx, runner.Command{Line: line, Dir: "/", Limit: 10 * time.Second, SystemOnly: true}, &output)
		content = output.String()
	}
	if f.files == nil {
		f.files = map[string]string{}
	}
	f.files[name] = bom.Trim(content)
	return f.files[name]
}

// file returns the content of a file that the call names.
func (c *call) file(name string) string {
	if !system.IsAbs(name) {
		if c.dir == "" || name == "" {
			return ""
		}
		name = path.Join(c.dir, name)
	}
	return c.read(name)
}

// inHome returns the path of a file in the call's home folder, or "" if that folder is not known.
func (c *call) inHome(name string) string {
	return below(cmp.Or(c.env.Get("HOME"), c.env.Get("USERPROFILE")), name)
}

func below(dir, name string) string {
	if dir == "" {
		return ""
	}
	return path.Join(dir, name)
}

// setting returns the value that an earlier command has switched to, or else the stored one.
// If the call's operands start with one of the switches, the operand after that becomes the value.
func (c *call) setting(name, stored string, switches ...string) string {
	for _, words := range switches {
		if value := c.after(strings.Fields(words)...); value != "" {
			c.finder.switched[name] = value
		}
	}
	return cmp.Or(c.finder.switched[name], stored)
}

// target joins a value and its details, given as pairs of a label and a value. Empty ones are left out.
func target(name, value string, details ...string) []event.Target {
	parts := []string{value}
	for pair := range slices.Chunk(details, 2) {
		if pair[1] != "" {
			parts = append(parts, strings.TrimSpace(pair[0]+" "+pair[1]))
		}
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return []event.Target{{Name: name, Value: strings.Join(parts, ", ")}}
}
