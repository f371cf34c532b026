package edit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	nginxBlock = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(http|server|upstream \S+|location [^{\n]+?)\s*\{\s*$`)
	})
	// nginxNoise matches what may hold a brace or a semicolon that does not count.
	nginxNoise = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?m:(?:^|[ \t])#.*)|\$\{\w+\}|\\.`)
	})
)

// nginxDirectives are common ones. A directive may go on in the next line, but not with one of these.
var nginxDirectives = strings.Fields(`} listen server server_name root index location return rewrite include alias try_files proxy_pass
	proxy_set_header access_log error_log error_page add_header ssl_certificate ssl_certificate_key client_max_body_size gzip sendfile`)

// nginxError finds a missing semicolon or brace in a file that has nginx's blocks. It is nil for any other file.
func nginxError(content string) error {
	if !nginxBlock().MatchString(content) || !strings.Contains(content, ";") || strings.Contains(content, "_lua") {
		return nil
	}
	plain := nginxNoise().ReplaceAllStringFunc(content, func(noise string) string {
		if strings.HasPrefix(strings.TrimSpace(noise), "#") {
			return ""
		}
		return "_" + strings.Repeat("\n", strings.Count(noise, "\n"))
	})
	unended, name := 0, "" // the line of a directive that has not ended yet
	for i, line := range strings.Split(plain, "\n") {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		if unended > 0 && slices.Contains(nginxDirectives, words[0]) {
			return fmt.Errorf("as nginx's configuration: the %s in line %d lacks its semicolon", name, unended)
		}
		last := words[len(words)-1]
		if strings.ContainsAny(last[len(last)-1:], ";{}") {
			unended = 0
		} else if unended == 0 {
			unended, name = i+1, "directive"
			if slices.Contains(nginxDirectives, words[0]) { // any other word is untrusted file content, and must stay out of our message
				name = words[0] + " directive"
			}
		}
	}
	switch open := strings.Count(plain, "{") - strings.Count(plain, "}"); {
	case open > 0:
		return errors.New("as nginx's configuration: a block lacks its closing brace")
	case open < 0:
		return errors.New("as nginx's configuration: it has one closing brace too many")
	}
	return nil
}
