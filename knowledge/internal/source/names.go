package source

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const reasonSecret = "may hold secrets"

var (
	secretNames = strings.Fields(`.env .env.* *.env .envrc id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key
		*.key *.pem *.p12 *.pfx *.jks *.keystore *.kdbx *.ppk *.tfstate *.tfstate.backup *.tfvars
		.netrc .pgpass .npmrc .pypirc .git-credentials .htpasswd .vault-token .s3cfg .boto .my.cnf
		credentials credentials.json credentials.y*ml credentials.toml secret.json secret.y*ml secret.toml
		secrets.json secrets.y*ml secrets.toml service*account*.json kubeconfig wp-config.php shadow shadow- gshadow gshadow-`)
	harmlessNames = strings.Fields("*.example *.sample *.template *.dist")
	secretFolders = strings.Fields(`.ssh .aws .azure .kube .gnupg .docker .password-store .config/gcloud .config/gh .config/rclone
		ssl/private etc/wireguard run/secrets`)
	generatedNames = strings.Fields("*.min.js *.min.css *.js.map *.css.map *.lock package-lock.json pnpm-lock.yaml go.sum *~ *.swp ~$*")
)

func matchesAny(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // the patterns are well-formed
		return ok
	})
}

func secret(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	within := func(folder string) bool { return strings.Contains(file+"/", "/"+folder+"/") }
	name := path.Base(file)
	return slices.ContainsFunc(secretFolders, within) || matchesAny(name, secretNames) && !matchesAny(name, harmlessNames)
}
