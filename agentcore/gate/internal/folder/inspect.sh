# Functions that print what a program would read, as records of the form KIND NUL VALUE NUL.
# They need only a POSIX sh, and start nothing that the folder names.
exec 2>/dev/null </dev/null
export LC_ALL=C GIT_ALLOW_PROTOCOL=none GIT_NO_LAZY_FETCH=1
unset GIT_LITERAL_PATHSPECS GIT_CONFIG

record() { printf '%s\000%s\000' "$1" "$2"; }

# show KIND PATH prints a file's name and its start.
show() {
	[ -e "$2" ] || return 0
	record path "$2"
	printf '%s\000' "$1"
	[ -f "$2" ] && head -c @MAX_FILE@ <"$2" | tr '\000' '?'
	printf '\000'
}

# above KIND NAME... shows the files in the working folder and its parents. Those in the home folder are the user's own.
above() {
	kind=$1
	shift
	physical=$(pwd -P && echo .)
	for dir in "$PWD" "${physical%??}"; do
		while [ -n "$dir" ]; do
			if [ "$dir" != "$HOME" ]; then
				for name in "$@"; do show "$kind" "$dir/$name"; done
			fi
			dir=${dir%/*}
		done
	done
}

# managed PROGRAM succeeds if a version manager stands in for the program.
managed() {
	case $(command -v "$1") in */shims/* | */.volta/* | */.tfenv/* | */.tenv/*) return 0 ;; esac
	return 1
}

# go_version prints the installed toolchain, as seen from outside any module.
go_version() { record go-version "$(cd / && GOTOOLCHAIN=local go env GOVERSION)"; }

# repository DEPTH OPTION... prints the settings and hooks of a repository and of its submodules.
repository() (
	depth=$1
	shift
	[ "$depth" -lt 8 ] || { record unknown "its submodules are nested too deeply"; exit; }
	record repository ""
	# Before git 2.26 there is no --show-scope, so every setting counts as the repository's.
	git "$@" config --list --null --show-scope ||
		git "$@" config --list --null | xargs -0 printf 'local\000%s\000' ||
		record unknown "its settings cannot be listed"

	# Paths are relative to the folder that -C leads to. The dot keeps a line break at the end of a name.
	while [ "$1" = -C ]; do
		case $2 in /*) cd -P "$2" ;; *) cd -P "./$2" ;; esac || exit
		shift 2
	done
	for name in config config.worktree; do
		file=$(git "$@" rev-parse --git-path $name && echo .) || exit
		[ -L "${file%??}" ] && record unknown "its $name file is a link"
	done
	hook=$(git "$@" rev-parse --git-path hooks/post-index-change && echo .)
	[ -x "${hook%??}" ] && record hook "${hook%??}"
	top=$(git "$@" rev-parse --show-toplevel && echo .)
	top=${top%??}
	hooks=$(git "$@" config --path core.hooksPath && echo .)
	[ -x "$top/${hooks%??}/post-index-change" ] && [ -n "$hooks" ] && record hook "${hooks%??}/post-index-change"

	# With these settings git also enters submodules that are only in the history.
	if [ "$depth" = 0 ] && git "$@" config --get-regexp '^(diff\.submodule|status\.submodulesummary)$' >/dev/null; then
		find "${top:-.}" -name .git -prune -print | submodules "" /.git
		find "$(git "$@" rev-parse --git-path modules)" -name HEAD | sed 's|/HEAD$||' | submodules "" ""
	fi
	[ -n "$top" ] || exit
	git "$@" -c core.fsmonitor= -c core.quotePath=false ls-files --stage --full-name -- :/ |
		sed -n 's|^160000 [^	]*	\(.*\)|\1/.git|p' | submodules "$top/" /.git
)

# submodules PREFIX SUFFIX inspects the git folders that the input names, each from its path without SUFFIX.
submodules() {
	unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR
	while IFS= read -r path; do
		case $path in \"*) record unknown "a submodule has an unusual name" ;; esac
		if [ ! -e "$1$path" ]; then
			[ -n "$1" ] || record unknown "a folder in it has an unusual name" # find has printed a line break
			continue
		fi
		path=$1$path
		repository $((depth + 1)) -C "${path%"$2"}" "--git-dir=.$2"
	done
}
