package environment

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A finding is a variable whose treatment is not keep, together with the first program that it affects.
type finding struct {
	name, value, program string
	treatment            treatment
}

func (c *check) findVariables() []finding {
	var findings []finding
	for _, program := range c.Programs {
		treat := treatments(program)
		for _, entry := range c.Env {
			name, value, _ := strings.Cut(entry, "=")
			found := finding{name, value, program.Name, treat(name, value)}
			// The folder check, which reads the settings that these hold, knows only git's read-only commands.
			if c.Remembered && program.Name == "git" && setsGitConfig(name, value) {
				found.treatment = ask
			}
			known := slices.ContainsFunc(findings, func(f finding) bool { return f.name == name && f.treatment == found.treatment })
			projectCode := c.Remembered && found.treatment == libraries && !slices.ContainsFunc(c.Programs, runsOtherCode)
			if found.treatment != keep && !known && !projectCode {
				findings = append(findings, found)
			}
		}
	}
	return findings
}

func runsOtherCode(p Program) bool { return !among(builders, p.Name) && !among(simplePrograms, p.Name) }

func setsGitConfig(name, value string) bool {
	return among("GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM", name) && value != "" && value != "/dev/null"
}

// paths returns the files or folders that the variable names, as it spells them.
func (f finding) paths() []string {
	if f.treatment == drop || f.treatment == ask {
		return nil
	}
	return strings.Split(f.value, ":")
}

func (c *check) checkVariable(f finding) {
	switch f.treatment {
	case drop:
		if !c.change(f.name, "") {
			c.askAbout(f)
		}
	case ask:
		c.askAbout(f)
	case libraries, packages:
		kept := slices.DeleteFunc(f.paths(), func(dir string) bool { return !c.isInstalledLibrary(dir) })
		// The runner drops relative entries by itself, so they are not a reason to ask.
		foreign := slices.ContainsFunc(f.paths(), func(dir string) bool { return path.IsAbs(dir) && !slices.Contains(kept, dir) })
		value := strings.Join(kept, ":")
		switch {
		case value == f.value:
		case !foreign && !c.Remembered:
			c.set(f.name, value)
		case f.treatment == packages || !c.change(f.name, value):
			c.ask("the variable %s can make %s load code that no package manager installed", f.name, f.program)
		}
	case location, kubeconfig:
		for _, name := range f.paths() {
			switch {
			case name == "" || path.IsAbs(name) && !c.disk.inProject(name):
			case f.treatment == location:
				c.ask("the variable %s gives %s settings from this project, which can name programs to run", f.name, f.program)
			case !path.IsAbs(name) || kubeconfigRuns(c.disk.contents[name]):
				c.ask("the variable %s names a file of this project that can make %s run a program: %s", f.name, f.program, name)
			}
		}
	}
}

func (c *check) askAbout(f finding) {
	c.ask("the variable %s can make %s write or run something", f.name, f.program)
}

func (c *check) isInstalledLibrary(dir string) bool {
	if !path.IsAbs(dir) || c.disk.inProject(dir) {
		return false
	}
	dir = path.Clean(dir)
	return c.disk.isManaged(dir) || strings.HasPrefix(dir, "/lib") || strings.HasPrefix(dir, "/opt/")
}

// kubeconfigRuns reports whether a kubeconfig has a credential plugin, or sends another file's content as its token.
func kubeconfigRuns(content string) bool {
	var config struct {
		Users []struct{ User map[string]yaml.Node }
	}
	if len(content) >= maxFile || yaml.Unmarshal([]byte(content), &config) != nil {
		return true
	}
	for _, entry := range config.Users {
		for key := range entry.User {
			if !among("token client-certificate client-certificate-data client-key client-key-data username password as", key) {
				return true
			}
		}
	}
	return false
}
