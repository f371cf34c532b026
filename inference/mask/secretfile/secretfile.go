// Package secretfile reads the files in which people commonly keep secrets, such as .env and ~/.pgpass,
// into a [mask.Known]. Their secrets are then masked in any output, whatever is around them.
package secretfile

import (
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hearth/inference/mask"
	"hearth/internal/system"
)

const (
	maxBytes   = 256 << 10 // of one file
	maxFiles   = 200
	maxFolders = 200 // that are searched below the working folder
)

// The names are patterns that mean the same to Go and to a POSIX shell.
var (
	// inBoth are looked for in the home folder and in the working folder.
	inBoth = strings.Fields(`.env .env.* .envrc *.env .pgpass .netrc _netrc .my.cnf .git-credentials
		.npmrc .yarnrc.yml .pypirc .vault-token
		.vault_pass* .vault-pass* .htpasswd .s3cfg .boto .aws/credentials .docker/config.json
		.kube/config .ssh/id_* .ssh/*.pem .ssh/*.key`)
	inHome = strings.Fields(`.pg_service.conf .msmtprc .smbcredentials .authinfo .passwd-s3fs
		.terraformrc .terraform.d/credentials.tfrc.json
		.config/gh/hosts.yml .config/git/credentials .config/rclone/rclone.conf .config/containers/auth.json .config/sops/age/keys.txt
		.config/gcloud/application_default_credentials.json .cargo/credentials.toml .gem/credentials .m2/settings.xml
		.gradle/gradle.properties .composer/auth.json .cache/huggingface/token`)
	inFolder = strings.Fields(`id_rsa id_ecdsa id_ed25519 *.key *.pem *.tfvars kubeconfig wp-config.php auth.json credentials.json
		secrets.json secrets.yml secrets.yaml secrets.toml service-account*.json config/master.key config/database.yml secrets/* .secrets/*
		.git/config`)
	// nearby are looked for in the folders just below the working folder, and in the three above it.
	nearby  = strings.Fields(`.env .env.local .env.production .pgpass`)
	parents = []string{"..", "../..", "../../.."}
)

// ReadHome adds the secrets of the user's home folder on this computer.
func ReadHome(known *mask.Known) {
	if home, err := os.UserHomeDir(); err == nil {
		readAll(known, append(glob(home, inBoth), glob(home, inHome)...))
	}
}

// ReadFolder adds the secrets of a working folder on this computer.
func ReadFolder(known *mask.Known, dir string) {
	if dir == "" {
		return
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	files := append(glob(dir, inBoth), glob(dir, inFolder)...)
	for _, folder := range append(subfolders(dir), parents...) {
		files = append(files, glob(filepath.Join(dir, folder), nearby)...)
	}
	readAll(known, files)
}

// subfolders leaves out those of the home folder, as macOS asks the user before a program looks into some of them.
func subfolders(dir string) (names []string) {
	if home := system.Home(); filepath.Clean(dir) == home {
		return nil
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed holds nothing that a command could show
	for _, entry := range entries {
		if entry.IsDir() && len(names) < maxFolders {
			names = append(names, entry.Name())
		}
	}
	return names
}

func glob(dir string, patterns []string) (files []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are valid
		for _, name := range names {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

func readAll(known *mask.Known, files []string) {
	for _, name := range files[:min(len(files), maxFiles)] {
		// Opening a pipe would wait for a writer.
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		f, err := os.Open(name)
		if err != nil {
			continue
		}
		content, _ := io.ReadAll(io.LimitReader(f, maxBytes)) // the part that was read still counts
		f.Close()
		learn(known, filepath.ToSlash(name), string(content))
	}
}

// Listing gets the same files from a machine that has a POSIX shell.
type Listing struct{ separator string }

// NewListing returns a listing for one use.
func NewListing() Listing { return Listing{separator: "--" + rand.Text()} }

// Command prints the files of the home folder and of the folder that it runs in. It changes nothing.
func (l Listing) Command() string {
	var words []string
	for _, name := range slices.Concat(inBoth, inHome) {
		words = append(words, `"$HOME"/`+name)
	}
	for _, name := range slices.Concat(inBoth, inFolder) {
		words = append(words, "./"+name)
	}
	for _, folder := range append([]string{"./*"}, parents...) {
		for _, name := range nearby {
			words = append(words, folder+"/"+name)
		}
	}
	return fmt.Sprintf(`n=0; for f in %s; do [ -f "$f" ] && [ -r "$f" ] || continue; n=$((n+1)); [ $n -le %d ] || break; `+
		`printf '%%s%%s\n' %s "$f"; head -c %d "$f"; done 2>/dev/null`, strings.Join(words, " "), maxFiles, l.separator, maxBytes)
}

// Read adds the secrets in the output of Command.
func (l Listing) Read(known *mask.Known, output string) {
	for _, file := range strings.Split(output, l.separator)[1:] {
		name, content, _ := strings.Cut(file, "\n")
		learn(known, name, content)
	}
}

func learn(known *mask.Known, name, content string) {
	switch path.Ext(name) {
	case ".pub", ".example", ".sample", ".template", ".dist":
		return
	}
	known.LearnFile(path.Base(name), content)
}
