package environment

import (
	"regexp"
	"strings"
	"sync"
)

// A treatment says what to do with a variable.
type treatment int

const (
	// keep is for a variable that cannot make a program write or start another.
	keep treatment = iota
	// drop is for one that could, and that the answer does not depend on.
	drop
	// ask is for one that could, and that the answer may depend on.
	ask
	// location is for one that names settings or an installation. Those are the user's own unless they are in the project.
	location
	// kubeconfig is like location, for files that are harmless even in the project, unless they name a program.
	kubeconfig
	// libraries is for a list of folders to load code from. Those that no package manager owns are dropped.
	libraries
	// packages is like libraries, for a program that reports on those folders. Dropping them would change the answer, so it asks.
	packages
)

// A family assigns a treatment to some variables of some programs. For each program and variable, the first matching family applies.
type family struct {
	programs  string // separated by blanks, or allPrograms or complexPrograms
	treatment treatment
	names     string // a regular expression for the whole name, in upper case
	harmless  string // a regular expression for whole values that are kept anyway
}

const (
	allPrograms = "*"
	// complexPrograms stands for all but the simplePrograms. Any of them may be a script, or start one.
	complexPrograms = "+"
)

// simplePrograms are compiled on every system, and start no program that the gate does not see.
const simplePrograms = `echo true false : pwd cd pushd popd dirs type exit break continue times help printf test [ set read wait umask
	alias shopt jobs history ulimit compgen kill command builtin env printenv nice ionice time timeout xargs sh bash dash ash busybox
	expr seq sleep cat yes ls dir vdir tac head tail wc nl od cut paste join comm tr fold fmt rev column grep stat du df basename
	dirname realpath readlink cmp find sed awk gawk mawk sort uniq base64 tee md5sum sha1sum sha256sum uname id whoami hostname date ps
	free uptime nproc touch mkdir rmdir cp mv rm ln chmod chown`

const (
	kubernetes  = "kubectl oc helm k9s"
	containers  = "docker podman nerdctl docker-compose"
	pythonTools = "pip pip3 pipx conda ansible"
	unpackers   = "tar gzip gunzip xz unxz bzip2 bunzip2 zstd unzstd unzip zipinfo zcat bzcat xzcat lzcat zstdcat lz4cat zdiff zcmp " +
		"zgrep zegrep zfgrep bzgrep xzgrep zstdgrep dpkg dpkg-deb lsinitramfs"
	manuals = "man apropos whatis"
	systemd = "systemctl journalctl systemd-analyze systemd-cgls systemd-delta hostnamectl timedatectl localectl loginctl resolvectl " +
		"networkctl coredumpctl bootctl udevadm service"
	// builders run the project's own code, so a library folder of the project adds nothing to an approval of theirs.
	builders = "go cargo npm pnpm yarn dotnet pytest rspec ctest make tox"
)

var families = []family{
	// The loader and the C library.
	{allPrograms, libraries, `(DY)?LD_\w*PATH|GCONV_PATH|LOCPATH`, ""},
	{allPrograms, keep, `LD_BIND_NOW`, ""},
	{allPrograms, drop, `(DY)?LD_\w+|MALLOC_TRACE|POSIXLY_CORRECT`, ""},

	// A version manager also accepts a path as a version.
	{addOns, ask, `(PYENV|RBENV|NODENV|ASDF_\w+|MISE_\w+)_VERSION|RUSTUP_TOOLCHAIN`, `\w[\w.:-]*(/envs/[\w.-]+)?`},
	// Variables that describe a release, an account or the look of the output are harmless in every family.
	{allPrograms, keep, `\w+_(VERSION|RELEASE|USER|USERNAME|PASSWORD|TOKEN|REGISTRY|IMAGE|TAG|PORT|COLORS?|THEME|STYLE)`, ""},

	// Interpreters.
	{pythonTools, packages, `PYTHON(PATH|HOME|USERBASE)`, ""},
	{"gem", packages, `RUBYLIB`, ""},
	{complexPrograms, libraries, `PYTHON(PATH|HOME|USERBASE)|PERL5?LIB|RUBYLIB|NODE_PATH|LUA_C?PATH\w*|OPENSSL_(MODULES|ENGINES)`, ""},
	{"gem ruby", location, `GEM_(HOME|PATH)|GEMRC`, ""},
	{complexPrograms, keep, `PYTHON(UNBUFFERED|DONTWRITEBYTECODE|IOENCODING|UTF8|HASHSEED|FAULTHANDLER|NOUSERSITE|` +
		`SAFEPATH|STARTUP|_\w+)?`, ""},
	{complexPrograms, drop, `PYTHONWARNINGS`, `[a-z]+(::\w+)?`},
	{complexPrograms, drop, `NODE_OPTIONS`, `( *--(max[-_]\w+[-_]space[-_]size=\d+|no-warnings|no-deprecation|enable-source-maps|` +
		`openssl-legacy-provider|use-(openssl|system)-ca|dns-result-order=\w+))*`},
	{complexPrograms, drop, `RUBYOPT`, `( *(-W[\w:-]*|-w|--yjit))*`},
	{complexPrograms, drop, `PYTHON\w+|PERL5(OPT|DB)|RUBYGEMS_GEMDEPS|LUA_INIT\w*|NODE_(V8_COVERAGE|COMPILE_CACHE|REDIRECT_WARNINGS)`, ""},
	{"java javac mvn gradle", drop, `_?JAVA_(TOOL_)?OPTIONS|JDK_JAVAC?_OPTIONS`,
		`( *(-Xm[sx]\w+|-Dfile\.encoding=[\w-]+|-Dawt\.[\w.=]+))*`},
	{"java javac mvn gradle", location, `JAVA_HOME`, ""},
	{"php", drop, `PHPRC|PHP_INI_SCAN_DIR`, ""},
	{"dotnet", drop, `DOTNET_(STARTUP_HOOKS|ADDITIONAL_DEPS|\w*(DIAGNOSTIC|EVENTPIPE|TRACE)\w*)|(CORECLR|COR|COREHOST|COMPLUS)_\w+`, ""},
	{"dotnet", location, `DOTNET_(ROOT\w*|CLI_HOME)`, ""},

	// Where programs find their settings, and version managers their programs.
	{complexPrograms, location, `HOME|XDG_(CONFIG|DATA)_HOME|OPENSSL_CONF`, ""},
	{complexPrograms, drop, `SSLKEYLOGFILE|(PYENV|RBENV|NODENV)_HOOK_PATH`, ""},
	{addOns, location, `(PYENV|RBENV|NODENV)_(ROOT|DIR)|(ASDF|MISE)_\w*(DIR|FILE)|(VOLTA|RUSTUP|CARGO)_HOME`, ""},

	// The folder check reads the repository and the settings that these choose.
	{"git", keep, `GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|CEILING_DIRECTORIES|` +
		`DISCOVERY_ACROSS_FILESYSTEM|CONFIG\w*)`, ""},
	{"git", keep, `GIT_((AUTHOR|COMMITTER|PS1|PROMPT|COMPLETION|SSL|NOTES|ATTR|MERGE)_\w+|\w+_PATHSPECS|PAGER|EDITOR|TERMINAL_PROMPT|` +
		`OPTIONAL_LOCKS|LFS_SKIP_SMUDGE|DIFF_OPTS|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|NO_LAZY_FETCH|COMMIT|BRANCH|URL)`, ""},
	{"git", libraries, `GIT_EXEC_PATH`, ""},
	{"git", drop, `GIT_\w+`, ""},
	{"git gpg", location, `GNUPGHOME`, ""},

	{kubernetes, kubeconfig, `KUBECONFIG`, ""},
	{kubernetes, location, `KUBERC|KUBECACHEDIR|HELM_(PLUGINS|\w+_(HOME|CONFIG|CACHE))`, ""},
	{kubernetes + " aws gcloud az", location, `AWS_(CONFIG_FILE|SHARED_CREDENTIALS_FILE|DATA_PATH)|` +
		`CLOUDSDK_(CONFIG|PYTHON)|AZURE_\w+_DIR`, ""},
	{kubernetes + " gcloud", drop, `CLOUDSDK_PYTHON_ARGS`, ""},
	{kubernetes, drop, `KUBECTL_\w+`, ""},
	{"helm", keep, `HELM_(NAMESPACE|KUBE\w+|DRIVER|DEBUG|MAX_HISTORY|NO_PLUGINS|BURST_LIMIT|QPS|EXPERIMENTAL_OCI|DIFF_\w+)`, ""},

	{containers, keep, `DOCKER_(HOST|CONTEXT|TLS\w*|CERT_PATH|BUILDKIT|DEFAULT_PLATFORM|CLI_(HINTS|EXPERIMENTAL)|CONTENT_TRUST|` +
		`SCAN_SUGGEST|HIDE_LEGACY_COMMANDS|MACHINE_NAME|[UG]ID)|PODMAN_(USERNS|COMPOSE_WARNING_LOGS)`, ""},
	{containers, location, `DOCKER_CONFIG|CONTAINERS_\w*CONF\w*|NERDCTL_TOML`, ""},
	{containers, ask, `(DOCKER|PODMAN)_\w+`, ""},
	{"docker-compose", keep, `COMPOSE_(PROJECT_NAME|PROFILES|\w+_TIMEOUT|DOCKER_CLI_BUILD|BAKE|MENU|ANSI|PROGRESS|` +
		`\w+_ORPHANS|PARALLEL_LIMIT)`, ""},
	{"docker-compose", ask, `COMPOSE_\w+`, ""},
	{"virsh", ask, `LIBVIRT_DEFAULT_URI|VIRSH_DEFAULT_CONNECT_URI`, `[a-z]+(\+(ssh|tls|tcp|unix))?://[^?]*`},
	{"virsh", drop, `(LIBVIRT|VIRSH)_(LOG|DEBUG)\w*`, ""},

	{"go", keep, `GO(PATH|BIN|OS|ARCH|PROXY|PRIVATE|NO(PROXY|SUMDB|SUMCHECK)|SUMDB|INSECURE|VCS|111MODULE|(MOD)?CACHE|TMPDIR|MAXPROCS|` +
		`MEMLIMIT|GC|AMD64|ARM|ARM64|386|EXPERIMENT|DEBUG|TRACEBACK|TELEMETRY|FIPS140)`, ""},
	{"go", location, `GOROOT`, ""},
	{"go", ask, `GOFLAGS`, `( *--?(mod=\w+|tags=[\w,.]*|buildvcs=\w+|count=\d+|p=\d+|vet=off|trimpath|modcacherw|race|v))*`},
	{"go", ask, `GO[A-Z0-9]+`, `local|auto|off`},
	{"go", ask, `CC|CXX`, `(/usr/bin/)?(gcc|cc|clang|g\+\+|c\+\+|clang\+\+)[-\d.]*`},
	{"cargo rustc", drop, `RUSTC(_\w*WRAPPER)?|CARGO_(BUILD_RUSTC\w*|TARGET_\w+_(RUNNER|LINKER)|ALIAS_\w+)`, `(/usr/bin/)?sccache`},
	{"rustup", keep, `RUSTUP_(DIST_SERVER|UPDATE_ROOT|AUTO_INSTALL)`, ""},
	{"make", drop, `(GNU)?MAKEFLAGS|MFLAGS|MAKEFILES`, `( *(-[jl] ?\d*|-s|--jobs=\d+|--no-print-directory))*`},

	{"pip pip3 pipx", keep, `PIP_((EXTRA_)?INDEX_URL|TRUSTED_HOST|NO_\w+|DISABLE_PIP_VERSION_CHECK|REQUIRE_VIRTUALENV|(DEFAULT_)?TIMEOUT|` +
		`CERT|PROXY|CACHE_DIR|BREAK_SYSTEM_PACKAGES|ROOT_USER_ACTION|PROGRESS_BAR|RETRIES|FIND_LINKS|CONSTRAINT)`, ""},
	{"pip pip3 pipx", ask, `PIP_\w+`, `/dev/null`},
	{"pipx", location, `PIPX_\w+`, ""},
	{"conda", keep, `CONDA_(PREFIX\w*|DEFAULT_ENV|SHLVL|PROMPT_MODIFIER|EXE|PYTHON_EXE|CHANGEPS1|AUTO_ACTIVATE\w*|BACKUP_\w+|DIR)`, ""},
	{"conda", location, `CONDARC|CONDA_(ENVS|PKGS)_\w+`, ""},
	{"pyenv", keep, `PYENV_(SHELL|VIRTUALENV_\w+|VIRTUAL_ENV|ACTIVATE_SHELL)`, ""},
	{"npm", keep, `NPM_CONFIG_(UPDATE_NOTIFIER|LOGLEVEL|FUND|AUDIT|PROGRESS|YES|CAFILE|STRICT_SSL|\w*PROXY)|` +
		`NPM_(PACKAGE|LIFECYCLE)_\w+`, ""},
	{"npm", location, `NPM_CONFIG_(PREFIX|CACHE|USERCONFIG|GLOBALCONFIG)|NPM_PACKAGES`, ""},
	{"brew", keep, `HOMEBREW_(PREFIX|CELLAR|REPOSITORY|NO_\w+|SHELLENV_PREFIX|CASK_OPTS|AUTO_UPDATE_SECS|` +
		`\w+_DOMAIN|EDITOR|BUNDLE_\w+)`, ""},
	{"brew", ask, `HOMEBREW_\w+`, ""},
	{"apt apt-get apt-cache apt-mark apt-config", ask, `APT_CONFIG`, ""},
	{"dpkg dpkg-query dpkg-deb", drop, `DPKG_PAGER`, ""},
	{"pkg-config", drop, `PKG_CONFIG_LOG`, ""},
	{"pkg-config", keep, `PKG_CONFIG\w*`, ""},
	{"terraform", drop, `TF_(CLI_ARGS\w*|LOG_PATH|TEMP_LOG_PATH|REATTACH_PROVIDERS)`, ""},
	{"terraform", location, `TF_CLI_CONFIG_FILE`, ""},
	{"ansible", drop, `ANSIBLE_(CONFIG|HOME|LIBRARY|LOG_PATH|LOCAL_TEMP|\w*PLUGINS|COLLECTIONS_PATHS?)`, ""},

	// Default options and helpers. The model wrote its command for a program without them.
	{unpackers + " " + manuals + " rg file", drop, `GZIP|BZIP2?|XZ_\w+|ZSTD_\w+|(UNZIP|ZIPINFO)(OPT)?|TAR_OPTIONS|TAPE|GREP|DIFF|CMP`, ""},
	{"grep egrep fgrep zgrep", drop, `GREP_OPTIONS`, `--colou?r=auto`},
	{"rg", drop, `RIPGREP_CONFIG_PATH`, ""},
	{"awk gawk", drop, `GAWK_PERSIST_FILE`, ""},
	{manuals, keep, `MAN(PATH|WIDTH|SECT)`, ""},
	{manuals + " git", drop, `MAN(OPT|ROFF\w+|LESS|_\w+)|GROFF_(\w+_PATH|COMMAND_PREFIX)`, ""},
	{manuals, drop, `MANPAGER`, `cat`},
	{manuals + " less bat batcat", drop, `LESS(OPEN|CLOSE|KEY\w*|EDIT)?|BAT_(PAGER|PAGING|OPTS|CONFIG_\w+)`, ""},
	{"curl wget rsync", drop, `CURL_HOME|(SYSTEM_)?WGETRC|RSYNC_(RSH|CONNECT_PROG|SHELL)`, ""},
	{"vim nvim", drop, `VIMINIT|EXINIT|NVIM_LOG_FILE`, ""},
	{"zsh", drop, `ZDOTDIR`, ""},
	{"tmux", keep, `TMUX\w*`, ""},
	{"ssh-keygen ssh-add", drop, `SSH_(ASKPASS_REQUIRE|SK_\w+|PKCS11_HELPER)`, ""},
	{systemd, keep, `SYSTEMD_(PAGER|PAGERSECURE|LESS\w*|EDITOR|EXEC_PID|URLIFY|LOG_(LEVEL|COLOR))`, ""},
	{systemd + " systemd-detect-virt", ask, `SYSTEMD_\w+|SYSTEMCTL_\w+`, ""},
	{systemd, ask, `DBUS_\w+_ADDRESS`, `((unix|launchd):[^;]*;?)+|disabled:|/dev/null`},
	{"apachectl apache2ctl httpd apache2", ask, `APACHE_\w+|HTTPD`, ""},
	{"lvs vgs pvs lvdisplay vgdisplay pvdisplay", ask, `LVM_\w+`, ""},
	{"postconf postqueue mailq", ask, `MAIL_CONFIG`, ""},
	{"iptables ip6tables iptables-nft iptables-legacy iptables-save ip6tables-save tc ip", libraries,
		`\w*TABLES_LIB_?DIR|(TC|IP)_LIB_DIR`, ""},
	{"blkid lsblk findmnt mount", drop, `BLKID_(FILE|CONF)`, ""},
	{"lsof", drop, `LSOF\w+`, ""},
}

// wordPrograms have names that people also start their own variables with, or have all their variables in the families.
const wordPrograms = "service file ip top tree size sum look last users groups who locale mount route bridge arch cal tty " +
	"go git node python python2 python3 ruby perl php lua java gem kubectl oc redis-server nginx snap eza exa jq tar"

type compiledFamily struct {
	family
	names, harmless *regexp.Regexp
}

var compiledFamilies = sync.OnceValue(func() []compiledFamily {
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(` + pattern + `)$`) }
	compiled := make([]compiledFamily, len(families))
	for i, f := range families {
		compiled[i] = compiledFamily{f, whole(f.names), whole(f.harmless)}
	}
	return compiled
})

func (f family) isFor(program string) bool {
	return f.programs == allPrograms || f.programs == complexPrograms && !among(simplePrograms, program) || among(f.programs, program)
}

// treatments returns the function that says what to do with a program's variables.
func treatments(program Program) func(name, value string) treatment {
	var own []compiledFamily
	for _, f := range compiledFamilies() {
		if f.isFor(program.Name) {
			own = append(own, f)
		}
	}
	// A variable that starts with a program's name is assumed to belong to it, unless a family says otherwise.
	prefix := strings.ToUpper(strings.ReplaceAll(program.Name, "-", "_"))
	hasNamesakes := program.Listed && !among(simplePrograms, program.Name) && !among(wordPrograms, program.Name)
	return func(name, value string) treatment {
		name = strings.ToUpper(name)
		for _, f := range own {
			switch {
			case !f.names.MatchString(name):
			case f.harmless.MatchString(value):
				return keep
			default:
				return f.treatment
			}
		}
		if hasNamesakes && value != "" && strings.HasPrefix(name, prefix+"_") {
			return ask
		}
		return keep
	}
}
