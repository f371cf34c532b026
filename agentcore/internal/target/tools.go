package target

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"hearth/agentcore/event"
)

// docker names no target for the machine's own engine.
func docker(c *call) []event.Target {
	global := c.global("-c", "--context", "-H", "--host", "--config", "-l", "--log-level", "-f", "-p")
	var config struct{ CurrentContext string }
	content := c.file(below(cmp.Or(global.flag("--config"), c.env.Get("DOCKER_CONFIG"), c.inHome(".docker")), "config.json"))
	_ = json.Unmarshal([]byte(content), &config) // docker will report a broken one
	current := c.setting("docker", config.CurrentContext, "context use")

	context := global.flag("-c", "--context")
	if host := cmp.Or(global.flag("-H", "--host"), c.env.Get("DOCKER_HOST")); host != "" && context == "" {
		return target("Docker host", withoutLogin(host))
	}
	context = cmp.Or(context, c.env.Get("DOCKER_CONTEXT"), current)
	if context != "default" {
		return target("Docker context", context)
	}
	return nil
}

func podman(c *call) []event.Target {
	global := c.global("-c", "--connection", "--url", "--identity")
	connection := cmp.Or(global.flag("-c", "--connection"), global.flag("--url"),
		c.env.Get("CONTAINER_CONNECTION"), c.env.Get("CONTAINER_HOST"))
	return target("Podman connection", withoutLogin(connection))
}

func python(c *call) []event.Target {
	const name = "Python environment"
	if strings.Contains(c.path, "/") {
		dir := path.Dir(path.Dir(c.path))
		if !path.IsAbs(dir) {
			dir = below(c.dir, dir)
		}
		if c.file(below(dir, "pyvenv.cfg")) == "" {
			return nil
		}
		return target(name, dir)
	}
	if c.program == "conda" || c.program == "mamba" {
		return target(name, cmp.Or(c.flag("-n", "--name", "-p", "--prefix"), c.env.Get("CONDA_PREFIX")))
	}
	if c.program == "uv" && c.after("uv") != "pip" { // its other commands use the project's own
		return nil
	}
	return target(name, cmp.Or(c.env.Get("VIRTUAL_ENV"), c.env.Get("CONDA_PREFIX")))
}

// withoutLogin returns an address without its password and its query.
func withoutLogin(address string) string {
	scheme, rest, ok := strings.Cut(address, "://")
	if !ok {
		return address
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		user, _, _ := strings.Cut(rest[:at], ":")
		rest = user + rest[at:]
	}
	rest, _, _ = strings.Cut(rest, "?")
	return scheme + "://" + rest
}
