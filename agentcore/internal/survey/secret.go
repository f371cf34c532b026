package survey

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// secretNames is a regular expression that means the same in Go and in grep -E.
const secretNames = `(^|/)(` +
	`\.env(\.[^/]*)?|[^/]+\.env|\.envrc|id_(rsa|dsa|ecdsa|ed25519)[^/]*|ssh_host_[^/]*_key|` +
	`[^/]+\.(key|p12|pfx|jks|keystore|kdbx|ppk|tfstate|tfvars)|` +
	`[^/]*(key|priv)[^/]*\.pem|\.(netrc|pgpass|npmrc|pypirc|git-credentials|htpasswd|vault-token|s3cfg|boto|my\.cnf)|` +
	`(credentials|secrets?|service[-_]?account[^/]*)\.(json|ya?ml|toml)|kubeconfig|wp-config\.php|etc/g?shadow-?|proc/[^/]+/environ|` +
	`(\.(ssh|aws|azure|kube|gnupg|password-store)|\.config/(gcloud|gh|rclone)|ssl/private|` +
	`etc/wireguard|run/secrets)(/.*)?|\.docker/config\.json)$`

var (
	secretPath   = regexp.MustCompile(`(?i)` + secretNames)
	harmlessPath = regexp.MustCompile(`(?i)\.(pub|example|sample|template|dist)$|/\.ssh/(config|known_hosts|authorized_keys)$`)

	// A glob is assumed to target secret files if it matches one of these and none of the plain samples.
	secretSamples = strings.Fields(".env .env.local app.env id_rsa id_ed25519 server.key " +
		"privkey.pem .netrc .pgpass .npmrc credentials.json")
	plainSamples = strings.Fields("notes.txt package.json Makefile")

	// These programs reveal only that a file exists, unless they pass its name to another program.
	nameOnly = strings.Fields("ls stat test [ du wc file find echo printf realpath readlink basename dirname")
	handsOn  = regexp.MustCompile(`xargs|-exec|\$\(|` + "`" + `|\bread\b`)

	searchers = strings.Fields("grep egrep fgrep rg sed awk jq")
	optionsTo = regexp.MustCompile(`^-[a-zA-Z]*[ef]|^--(regexp|file|expression)`)
)

// SecretFile returns the first word of a read-only line that names a well-known
// secret file or folder whose content the line may print, or "". dir is where it starts.
func SecretFile(line, dir string) string {
	indirect := handsOn.MatchString(line)
	for _, c := range reads(line, dir, 0) {
		if slices.Contains(nameOnly, c.name) && !indirect {
			continue
		}
		for _, word := range c.files {
			if slices.ContainsFunc(alternatives(word), func(one string) bool { return one != "" && secret(within(c.dir, one)) }) {
				return word
			}
			if strings.Contains(word, "$") {
				if value := secretValue(line, c.dir, word); value != "" {
					return value
				}
			}
		}
	}
	return ""
}

var assignment = regexp.MustCompile(`\b(\w+)=([^\s;&|]+)|\bfor\s+(\w+)\s+in\s([^;\n]+)`)

// secretValue returns the secret file that a word stands for, given the values that the line assigns to its variable.
func secretValue(line, dir, word string) string {
	for _, match := range assignment.FindAllStringSubmatch(line, -1) {
		name, values := match[1]+match[3], match[2]+match[4]
		for value := range strings.FieldsSeq(strings.NewReplacer(`"`, "", "'", "").Replace(values)) {
			file := strings.NewReplacer("${"+name+"}", value, "$"+name, value).Replace(word)
			if file != word && secret(within(dir, file)) {
				return file
			}
		}
	}
	return ""
}

// read is a call, the folder that it runs in, and those of its words that may name files.
type read struct {
	name, dir   string
	args, files []string
}

func reads(line, dir string, depth int) (all []read) {
	const maxShells = 4
	for _, words := range calls(line) {
		c := read{name: program(words), dir: dir}
		if c.name == "" {
			continue
		}
		c.args = words[slices.IndexFunc(words, func(w string) bool { return path.Base(w) == c.name })+1:]
		if c.name == "cd" && len(c.args) > 0 {
			dir = within(dir, c.args[len(c.args)-1])
			continue
		}
		// The first operand of grep and its kind is a pattern, unless an option has given that.
		pattern := slices.Contains(searchers, c.name) && !slices.ContainsFunc(c.args, optionsTo.MatchString)
		for i, word := range c.args {
			if i > 0 && strings.HasPrefix(c.args[i-1], "-") && strings.HasSuffix(c.args[i-1], "c") && depth < maxShells {
				all = append(all, reads(word, dir, depth+1)...) // as after sh -c
			}
			switch option, value, _ := strings.Cut(word, "="); {
			case strings.HasPrefix(option, "--exclude"):
			case strings.HasPrefix(word, "-"):
				c.files = append(c.files, value)
			case pattern:
				pattern = false
			default:
				c.files = append(c.files, word)
			}
		}
		all = append(all, c)
	}
	return all
}

// within resolves a name in dir. It assumes that a leading variable is the home folder, which it usually is.
func within(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "$"); ok {
		name = "~/" + rest
	}
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// alternatives expands one {a,b}, and takes the file from git's REVISION:FILE.
func alternatives(word string) []string {
	before, rest, _ := strings.Cut(word[strings.LastIndexByte(word, ':')+1:], "{")
	list, after, _ := strings.Cut(rest, "}")
	var all []string
	for item := range strings.SplitSeq(list, ",") {
		all = append(all, before+item+after)
	}
	return all
}

func secret(name string) bool {
	matches := func(sample string) bool {
		pattern := path.Base(name)
		ok, _ := path.Match(pattern, sample) // a broken pattern matches nothing
		return ok && (sample[0] != '.' || pattern[0] == '.')
	}
	isGlob := strings.ContainsAny(path.Base(name), "*?[")
	byPattern := isGlob && slices.ContainsFunc(secretSamples, matches) && !slices.ContainsFunc(plainSamples, matches)
	return !harmlessPath.MatchString(name) && (byPattern || secretPath.MatchString(name))
}
