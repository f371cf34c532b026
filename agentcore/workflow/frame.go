package workflow

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os/user"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"hearth/inference/mask"
	"hearth/sessions/sshconfig"
)

// hostsMark is the line where PowerShell's host list goes, as nothing may stand before its param block.
const hostsMark = "# HOSTS"

// frame is the part of a script that is made by code.
type frame struct {
	language      Language
	header, hosts string
}

// hidden masks a text with a mark that nobody takes for a value, and the masker for no secret.
func hidden(masker *mask.Masker, text string) string {
	return strings.ReplaceAll(masker.Text(text), mask.Placeholder, "<hidden>")
}

func creator() string {
	if u, err := user.Current(); err == nil {
		return cmp.Or(u.Name, u.Username)
	}
	return "unknown"
}

// header takes the values and a template that hold no secret.
func header(l Language, name, goal, origin, template string, notes []string) string {
	const longest = 300
	goal = strings.Join(strings.Fields(goal), " ")
	if len([]rune(goal)) > longest {
		goal = string([]rune(goal)[:longest]) + "..."
	}
	// The rule comes first, as Python and Ruby read an encoding from the second line.
	rule := l.comment(strings.Repeat("=", 70))
	var h strings.Builder
	h.WriteString(l.dialect().lead + "\n" + rule)
	var pairs []string
	for _, fact := range [][2]string{{"Name", name}, {"Creator", creator()}, {"Date", time.Now().Format("2006-01-02 15:04 -0700")}, {"Origin", origin}, {"Goal", goal}} {
		h.WriteString(l.comment(fmt.Sprintf("%-9s%s", fact[0]+":", fact[1])))
		pairs = append(pairs, "${"+strings.ToLower(fact[0])+"}", fact[1])
	}
	for _, note := range notes {
		h.WriteString(l.comment("Note:    " + note))
	}
	template = strings.TrimSpace(withoutLead(template))
	if template != "" {
		h.WriteString(l.comment(""))
	}
	mark, values := regexp.MustCompile(`^\s*(#|//|::|--(\s|$)|(?i:rem)\b) ?`), strings.NewReplacer(pairs...)
	for line := range strings.Lines(template) {
		h.WriteString(l.comment(values.Replace(mark.ReplaceAllString(line, ""))))
	}
	return h.String() + rule
}

// withoutLead drops the first line that each script gets from its frame.
func withoutLead(script string) string {
	first, rest, _ := strings.Cut(strings.TrimLeft(script, "\n"), "\n")
	first = strings.ToLower(strings.TrimSpace(first))
	if strings.HasPrefix(first, "#!") || first == "---" || first == "@echo off" {
		return rest
	}
	return script
}

// destination is a host as one argument of ssh.
func destination(t sshconfig.Target) string {
	switch {
	case t.Port != 0 && t.User != "":
		return "ssh://" + url.User(t.User).String() + "@" + net.JoinHostPort(t.Host, strconv.Itoa(t.Port))
	case t.Port != 0:
		return "ssh://" + net.JoinHostPort(t.Host, strconv.Itoa(t.Port))
	case t.User != "":
		return t.User + "@" + t.Host
	}
	return t.Host
}

// hostList is the code that defines the hosts.
func hostList(l Language, hosts []sshconfig.Target) (string, error) {
	var items []string
	for _, t := range hosts {
		name := destination(t)
		// cmd reads a variable's value again wherever it is used, and no quoting survives that.
		if strings.ContainsFunc(name, func(r rune) bool {
			return !unicode.IsGraphic(r) || l == CMD && (r > unicode.MaxASCII || strings.ContainsRune(" \"%!^&|<>()*?,;=", r))
		}) {
			return "", fmt.Errorf("%s cannot hold the host name %q as plain text; choose another language, or give the host an alias", l.Title(), name)
		}
		items = append(items, hostItem(l, t, name))
	}
	if len(items) == 0 {
		return "", nil
	}
	form := map[Language][3]string{
		Bash:        {"HOSTS=(\n  ", "\n  ", "\n)"},
		Python:      {"HOSTS = [\n    ", ",\n    ", ",\n]"},
		Perl:        {"my @HOSTS = (\n    ", ",\n    ", ",\n);"},
		Ruby:        {"HOSTS = [\n  ", ",\n  ", "\n].freeze"},
		PowerShell:  {"$Hosts = @(\n    ", "\n    ", "\n)"},
		AppleScript: {"property HOSTS : {", ", ", "}"},
		CMD:         {"setlocal\nset \"HOSTS=", "\"\nset \"HOSTS=%HOSTS% ", `"`},
		Ansible:     {"- name: List the hosts\n  hosts: localhost\n  gather_facts: false\n  tasks:\n", "\n", ""},
	}[l]
	list := form[0] + strings.Join(items, form[1]) + form[2] + "\n"
	if l == CMD && len(strings.Join(items, " ")) > 8000 {
		return "", fmt.Errorf("a variable of %s holds about 8,000 characters, too few for %d hosts; choose another language", l.Title(), len(hosts))
	}
	return list, nil
}

func hostItem(l Language, t sshconfig.Target, name string) string {
	switch l {
	case CMD:
		return name
	case Ansible: // add_host would take a port out of the name, and merge the hosts of one address
		item := "    - name: Add a host\n      changed_when: false\n      ansible.builtin.add_host:\n        groups: workflow_hosts\n        name: " +
			l.quote(strings.ReplaceAll(strings.TrimPrefix(name, "ssh://"), ":", "_")) + "\n        ansible_host: " + l.quote(t.Host)
		if t.User != "" {
			item += "\n        ansible_user: " + l.quote(t.User)
		}
		if t.Port != 0 {
			item += fmt.Sprint("\n        ansible_port: ", t.Port)
		}
		return item
	default:
		return l.quote(name)
	}
}

// around returns the whole script.
func (f frame) around(body string) string {
	body = strings.Trim(withoutLead(body), "\n") + "\n"
	if f.hosts == "" {
		return f.header + "\n" + body
	}
	at := 0
	if f.language == Python { // nothing may stand before these either
		for _, found := range regexp.MustCompile(`(?m)^from __future__ import [\w, ]+\n`).FindAllStringIndex(body, -1) {
			at = found[1]
		}
	} else if found := strings.Index("\n"+body, "\n"+hostsMark+"\n"); f.language == PowerShell && found >= 0 {
		at, body = found, body[:found]+body[found+len(hostsMark)+1:]
	}
	return f.header + "\n" + body[:at] + f.hosts + "\n" + body[at:]
}

// misuse says how a body fails to work from the host list, or "".
func (f frame) misuse(body string) string {
	code := regexp.MustCompile(`(?im)^\s*(#|--|rem\b|::).*$`).ReplaceAllString(body, "")
	has := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(code) }
	name, flags := "HOSTS", map[Language]string{PowerShell: "(?i)", CMD: "(?i)", AppleScript: "(?i)"}[f.language]
	if f.language == Ansible {
		name = "workflow_hosts"
	}
	switch list := f.language.dialect().hosts; {
	case f.hosts == "":
	case !has(flags + `\b` + name + `\b`):
		return "the script does not use " + list
	case has(flags + `(?m)^((my|our|readonly|declare -\w+|set|property) )?["$@]?HOSTS\s*(=|: | to )`):
		return "the script defines " + list + " again, in place of the swarm's hosts"
	case f.language == PowerShell && has(`(?im)^param\s*\(`) && !strings.Contains("\n"+body, "\n"+hostsMark+"\n"):
		return "the line " + hostsMark + " is missing after the param block"
	}
	return ""
}
