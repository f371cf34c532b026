package target

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"hearth/agentcore/event"
)

type kubeconfig struct {
	CurrentContext string `yaml:"current-context"`
	Contexts       []struct {
		Name    string
		Context struct{ Namespace string }
	}
}

func kubernetes(c *call) []event.Target {
	separator := ":"
	if c.finder.Windows {
		separator = ";"
	}
	files := cmp.Or(c.flag("--kubeconfig"), c.env.Get("KUBECONFIG"), c.inHome(".kube/config"))
	current, namespaces := c.readKubeconfigs(strings.Split(files, separator))
	current = c.setting("context in "+files, current, "config use-context", "config use", "kubectx")

	context, namespace := c.flag("--context", "--kube-context"), c.flag("-n", "--namespace")
	if c.program == "helm" {
		context, namespace = cmp.Or(context, c.env.Get("HELM_KUBECONTEXT")), cmp.Or(namespace, c.env.Get("HELM_NAMESPACE"))
	}
	context = cmp.Or(context, current)
	if c.has("set-context") && c.has("--current", context) && namespace != "" {
		c.finder.switched["namespace of "+context] = namespace
	}
	namespace = cmp.Or(namespace, c.setting("namespace of "+context, namespaces[context], "kubens", "oc project"))

	server := withoutLogin(c.flag("--server", "--kube-apiserver"))
	switch {
	case context == "" && c.otherUser:
		context = "that of the user whom sudo becomes"
	case context == "" && server == "":
		return nil
	case namespace == "" && !strings.Contains(context, "$"):
		namespace = "default"
	}
	scope := ""
	if c.has("-A", "--all-namespaces", "--all-namespaces=true") {
		namespace, scope = "", "all namespaces"
	}
	return target("Kubernetes context", context, "namespace", namespace, "", scope, "cluster", c.flag("--cluster"), "server", server)
}

// readKubeconfigs merges files as kubectl does: the first to set something wins.
func (c *call) readKubeconfigs(files []string) (current string, namespaces map[string]string) {
	namespaces = map[string]string{}
	for _, file := range files {
		var config kubeconfig
		_ = yaml.Unmarshal([]byte(c.file(file)), &config) // kubectl will report a broken one
		current = cmp.Or(current, config.CurrentContext)
		for _, entry := range config.Contexts {
			if _, seen := namespaces[entry.Name]; !seen {
				namespaces[entry.Name] = entry.Context.Namespace
			}
		}
	}
	return current, namespaces
}
