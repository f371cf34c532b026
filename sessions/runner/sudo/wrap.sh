# Runs the command $1 with the script $2 standing in for sudo. The first line of the input is the password.
# It waits in a pipe's buffer, from which the askpass program takes it and to which that returns it.
unset hearth_password hearth_dir
IFS= read -r hearth_password
# Only the system's programs handle the password.
hearth_path=$PATH
PATH=$hearth_system
trap 'rm -rf "$hearth_dir"' EXIT
trap 'exit 143' HUP INT TERM

# A folder may be full, or mounted without the right to run programs.
hearth_prepare() {
	hearth_dir=$(mktemp -d "$1/hearth-sudo.XXXXXXXX") || return
	mkfifo "$hearth_dir/pipe" && printf '%s\n' "$2" >"$hearth_dir/sudo" &&
		printf '%s\n' '#!/bin/sh' 'PATH=$HEARTH_SYSTEM_PATH' \
			'[ $# = 0 ] || dd if="${0%/*}/pipe" bs=4096 count=1 2>/dev/null | tee "${0%/*}/pipe"' >"$hearth_dir/askpass" &&
		chmod 700 "$hearth_dir/sudo" "$hearth_dir/askpass" && "$hearth_dir/askpass" && return
	rm -rf "$hearth_dir"
	return 1
}
for hearth_base in "${XDG_RUNTIME_DIR:-/dev/shm}" "${TMPDIR:-/tmp}" "$HOME" ''; do
	if [ -z "$hearth_base" ]; then
		echo "Hearth found no folder for its sudo helper: each one is full or mounted noexec." >&2
		exit 126
	fi
	hearth_prepare "$hearth_base" "$2" 2>/dev/null && break
done

export HEARTH_SUDO="$(command -v sudo)" HEARTH_SYSTEM_PATH="$hearth_system"
exec 3<>"$hearth_dir/pipe"
# Only a built-in keeps the password out of the process list; ksh has print for that.
if [ "$(command -v printf)" = printf ]; then printf '%s\n' "$hearth_password"; else print -r -- "$hearth_password"; fi >&3
unset hearth_password

if [ -n "${BASH_VERSION-}" ]; then
	hearth_shell=$(command -v bash)
	PATH=$hearth_dir:$hearth_path "$hearth_shell" --noprofile --norc -p -c -- "$1" bash 3>&-
else
	hearth_shell=$(command -v sh)
	PATH=$hearth_dir:$hearth_path "$hearth_shell" -c -- "$1" sh 3>&-
fi
