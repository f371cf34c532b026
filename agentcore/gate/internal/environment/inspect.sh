# Functions that print what is on the disk, as records of the form KIND NUL NAME NUL VALUE NUL.
# They need only a POSIX sh, and run with the system's programs alone.
exec 2>/dev/null </dev/null

record() { printf '%s\000%s\000%s\000' "$1" "$2" "$3"; }

# real PATH prints where a file or folder is, without links.
real() {
	if [ -d "$1" ]; then
		cd -P "$1" && record real "$1" "$PWD"
		[ -d "$1/../conda-meta" ] && record conda "$1" ""
		[ -f "$1/../pyvenv.cfg" ] && record venv "$1" ""
	elif [ -L "$1" ]; then
		record real "$1" "$(readlink -f "$1" || realpath "$1")"
	else
		cd -P "${1%/*}/" && record real "$1" "${PWD%/}/${1##*/}"
	fi
}

# projects prints the working folder, and each one from there up that is the top of a project.
projects() {
	cd -P . && record working "$PWD" ""
	dir=$PWD/
	while dir=${dir%/*} && [ -n "$dir" ]; do
		for mark in .git .hg .jj .envrc package.json pyproject.toml requirements.txt go.mod Cargo.toml Gemfile; do
			[ -e "$dir/$mark" ] && record project "$dir" ""
		done
	done
}

# look NAME FOLDER... prints the folders that have a program, up to the first that is the system's.
look() {
	name=$1 elsewhere=
	shift
	for dir; do
		[ -f "$dir/$name" ] && [ -x "$dir/$name" ] || continue
		case " $system " in *" ${dir%/} "*) break ;; esac
		record found "$name" "$dir"
		elsewhere=yes
		case " $direct " in *" $name "*) real "${dir%/}/$name" ;; esac
	done
	[ -n "$elsewhere" ] || return 0
	for dir in $system; do
		[ -x "$dir/$name" ] && record system "$name" "" && break
	done
}

# show FILE prints the start of a file.
show() {
	printf 'file\000%s\000' "$1"
	[ -f "$1" ] && head -c @MAX_FILE@ <"$1" | tr '\000' '?'
	printf '\000'
}
