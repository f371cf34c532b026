package rules

import (
	"regexp"
	"slices"
	"strings"
)

// Readers that take an address would send it, and whatever is hidden in it, to a server or a resolver.

var remoteFile = regexp.MustCompile(`^[^/]*:|^(github\.com|gitlab\.com)/`)

// localFiles guards flags that take a URL where they take a file.
func (c Call) localFiles(name string, files []Arg) {
	for _, file := range files {
		if remoteFile.MatchString(file.Lead) || !file.Known && !file.path() {
			c.Ask("%s could take %s for a network address", name, Show(file.Text))
		}
	}
}

var namedHost = regexp.MustCompile(`@[0-9.]*[^0-9.:\[]`)

func lsof(c Call, name string, p parsed) {
	for _, a := range slices.Concat(p.values("-i"), p.operands) {
		if p.has("-i") && !a.Known || namedHost.MatchString(a.Lead) {
			c.Ask("%s could look up %s on the network", name, Show(a.Text))
		}
	}
}

// socketWord is a keyword, a state, a port or a numeric address.
var socketWord = regexp.MustCompile(`^(state|exclude|excl|src|dst|sport|dport|and|` +
	`or|not|eq|ne|neq|lt|gt|le|ge|all|connected|synchronized|` +
	`established|listening|closed|closing|(syn|fin|time|close|last)-[a-z12-]+|([0-9./*]*|\[[0-9a-f:]+\])(:[\w*-]+)?)$`)

func ss(c Call, name string, p parsed) {
	for _, a := range p.operands {
		words := strings.FieldsFunc(a.Text, func(r rune) bool { return strings.ContainsRune(" ()=!<>&|", r) })
		if !a.Known || slices.ContainsFunc(words, func(word string) bool { return !socketWord.MatchString(word) }) {
			c.Ask("%s could look up %s on the network", name, Show(a.Text))
		}
	}
}
