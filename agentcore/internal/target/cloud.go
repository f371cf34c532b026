package target

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"hearth/agentcore/event"
)

func aws(c *call) []event.Target {
	profile := c.flag("--profile")
	// Keys in environment variables override a profile that is named only by a variable.
	if profile == "" && c.env.Get("AWS_ACCESS_KEY_ID") != "" {
		profile = cmp.Or(c.env.Get("AWS_VAULT"), "none, the keys in AWS_ACCESS_KEY_ID")
	}
	profile = cmp.Or(profile, c.env.Get("AWS_PROFILE"), c.env.Get("AWS_DEFAULT_PROFILE"), "default")
	region := cmp.Or(c.flag("--region"), c.env.Get("AWS_REGION"), c.env.Get("AWS_DEFAULT_REGION"))
	if region == "" {
		config := c.file(cmp.Or(c.env.Get("AWS_CONFIG_FILE"), c.inHome(".aws/config")))
		region = cmp.Or(iniValue(config, "profile "+profile, "region"), iniValue(config, profile, "region"))
	}
	endpoint := withoutLogin(cmp.Or(c.flag("--endpoint-url"), c.env.Get("AWS_ENDPOINT_URL")))
	return target("AWS profile", profile, "region", region, "endpoint", endpoint)
}

func googleCloud(c *call) []event.Target {
	dir := cmp.Or(c.env.Get("CLOUDSDK_CONFIG"), below(c.env.Get("APPDATA"), "gcloud"), c.inHome(".config/gcloud"))
	active := c.setting("gcloud", strings.TrimSpace(c.file(below(dir, "active_config"))), "configurations activate")
	name := cmp.Or(c.flag("--configuration"), c.env.Get("CLOUDSDK_ACTIVE_CONFIG_NAME"), active, "default")
	config := c.file(below(dir, "configurations/config_"+name))
	project := c.setting("project of "+name, iniValue(config, "core", "project"), "config set project", "config set core/project")
	project = cmp.Or(c.flag("--project", "--project_id"), c.env.Get("CLOUDSDK_CORE_PROJECT"), project)
	account := cmp.Or(c.flag("--account"), c.env.Get("CLOUDSDK_CORE_ACCOUNT"), iniValue(config, "core", "account"))
	return target("Google Cloud project", project, "account", account)
}

func azure(c *call) []event.Target {
	const name = "Azure subscription"
	if c.after("account") == "set" {
		c.finder.switched[name] = c.flag("--subscription", "-s", "--name", "-n")
	}
	if chosen := cmp.Or(c.flag("--subscription"), c.finder.switched[name]); chosen != "" {
		return target(name, chosen)
	}
	var profile struct {
		Subscriptions []struct {
			Name      string
			IsDefault bool
		}
	}
	content := c.file(below(cmp.Or(c.env.Get("AZURE_CONFIG_DIR"), c.inHome(".azure")), "azureProfile.json"))
	_ = json.Unmarshal([]byte(content), &profile) // az will report a broken one
	for _, subscription := range profile.Subscriptions {
		if subscription.IsDefault {
			return target(name, subscription.Name)
		}
	}
	return nil
}

func terraform(c *call) []event.Target {
	dir := c.flag("-chdir")
	if !path.IsAbs(dir) {
		dir = below(c.dir, dir)
	}
	var targets []event.Target
	if dir != "" {
		data := cmp.Or(c.env.Get("TF_DATA_DIR"), ".terraform")
		if !path.IsAbs(data) {
			data = path.Join(dir, data)
		}
		stored := strings.TrimSpace(c.file(path.Join(data, "environment")))
		selected := c.setting("workspace of "+dir, stored, "workspace select", "workspace new")
		targets = target("Terraform workspace", cmp.Or(c.env.Get("TF_WORKSPACE"), selected, "default"))
	}
	if c.env.Get("AWS_PROFILE")+c.env.Get("AWS_ACCESS_KEY_ID") != "" {
		targets = append(targets, aws(c.global())...)
	}
	return targets
}

// iniValue returns a key's value in a section of an INI file, or "".
func iniValue(content, section, key string) (value string) {
	inside := false
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "["); ok {
			heading, _, _ = strings.Cut(heading, "]")
			inside = strings.TrimSpace(heading) == section
		} else if name, rest, _ := strings.Cut(line, "="); inside && strings.TrimSpace(name) == key {
			value = strings.Trim(rest, " \t\"'")
		}
	}
	return value
}
