// Package survey describes a command line. Whether it may run unasked is the gate's decision alone.
package survey

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var sudoCall = regexp.MustCompile(`(^|[\s;&|('"` + "`" + `])sudo\s`)

// UsesSudo reports whether the line may start sudo by its bare name, however deeply wrapped.
func UsesSudo(line string) bool { return sudoCall.MatchString(line) }

// BareSudo names sudo without its folder wherever the line calls it, since only then can it be given a password.
func BareSudo(line string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return line
	}
	var starts []int
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			for _, word := range call.Args {
				name := word.Lit()
				if at := int(word.Pos().Offset()); (name == "/usr/bin/sudo" || name == "/bin/sudo") && strings.HasPrefix(line[at:], name) {
					starts = append(starts, at)
				}
				if name == "" || name != "xargs" && program([]string{name}) != "" {
					break
				}
			}
		}
	}
	slices.Sort(starts)
	for _, at := range slices.Backward(starts) {
		line = line[:at] + line[at+strings.Index(line[at:], "sudo"):]
	}
	return line
}

var topics = map[string]string{
	"packages":  "apt apt-get apt-cache apt-mark dpkg dpkg-query dnf yum rpm zypper pacman apk brew snap flatpak pip pip3 npm gem",
	"service":   "systemctl journalctl service rc-service launchctl supervisorctl docker podman kubectl",
	"network":   "curl wget ping ip ss netstat dig host nslookup traceroute nc ssh scp rsync iptables nft ufw ifconfig nmcli",
	"write":     "rm rmdir mv cp mkdir touch ln tee dd truncate install chmod chown chgrp patch",
	"directory": "ls find tree du pwd",
	"read":      "cat head tail grep egrep zgrep zcat rg sed awk jq cut wc diff nl sort strings",
}

// Category names what the line is about, from the first program that has a category. readOnly is the gate's verdict.
func Category(line string, readOnly bool) string {
	for _, words := range calls(line) {
		name := program(words)
		for topic, programs := range topics {
			if !slices.Contains(strings.Fields(programs), name) {
				continue
			}
			if changes := (topic == "read" || topic == "directory") && !readOnly; changes && !UsesSudo(line) {
				return "write" // as sed -i and find -delete do
			}
			return topic
		}
	}
	if readOnly {
		return "inspect"
	}
	return "execute"
}

var wrappers = strings.Fields("sudo doas env nice timeout time command stdbuf nohup")

// program returns the first word that is neither a wrapper nor a wrapper's option, setting or duration.
func program(words []string) string {
	for _, word := range words {
		if word != "" && !slices.Contains(wrappers, word) && !strings.ContainsAny(word[:1], "-0123456789") && !strings.Contains(word, "=") {
			return path.Base(word)
		}
	}
	return ""
}

// calls lists the words of each call, loop, assignment and input redirection; the last three have "<" as their program.
func calls(line string) [][]string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var found [][]string
	add := func(first []string, words ...*syntax.Word) {
		for _, word := range words {
			if word != nil {
				first = append(first, spelling(word.Parts))
			}
		}
		found = append(found, first)
	}
	for node := range syntax.Preorder(file) {
		switch n := node.(type) {
		case *syntax.CallExpr:
			add(nil, n.Args...)
		case *syntax.WordIter:
			add([]string{"<"}, n.Items...)
		case *syntax.Assign:
			add([]string{"<"}, n.Value)
		case *syntax.Redirect:
			if n.Op == syntax.RdrIn {
				add([]string{"<"}, n.Word)
			}
		}
	}
	return found
}

// spelling is a word without its quotes, with $ for what is known only at run time.
func spelling(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(strings.ReplaceAll(p.Value, `\`, ""))
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			b.WriteString(spelling(p.Parts))
		case *syntax.ParamExp:
			if p.Param != nil && p.Param.Value == "PWD" {
				b.WriteByte('.')
			} else {
				b.WriteByte('$')
			}
		default:
			b.WriteByte('$')
		}
	}
	return b.String()
}
