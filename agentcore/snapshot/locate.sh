# Functions that print the paths that a command would change, each as KIND NUL PATH NUL.
# The kinds: "one" is the entry alone, "all" takes in what is below it, and "read" is only counted.
exec 2>/dev/null

# Prints a path by its real folder. If that folder is missing, the first missing one stands for it.
emit() {
	kind=$1 rest=$2 name=
	case $rest in /*) ;; *) rest=$PWD/$rest ;; esac
	while :; do
		while case $rest in ?*/) true ;; *) false ;; esac; do rest=${rest%/}; done
		name=${rest##*/} rest=${rest%/*}/
		[ -d "$rest" ] && break
	done
	case $name in '' | . | ..) rest=$rest$name name= ;; esac
	rest=$(cd -P -- "$rest" && pwd -P) || {
		echo lost
		return
	}
	rest=${rest%/}${name:+/$name}
	[ -e "$rest" ] || [ -L "$rest" ] || [ "$kind" = read ] || kind=all
	printf '%s\0%s\0' "$kind" "${rest:-/}"
}

name() { for file; do emit one "$file"; done; }

tree() {
	for file; do
		emit all "$file"
		# With a slash at its end, a link stands for the folder that it leads to.
		case $file in */) [ -L "${file%/}" ] && emit all "$file." ;; esac
	done
}

# For what is written through a symbolic link.
content() {
	for file; do
		emit one "$file"
		if [ -L "$file" ]; then emit one "$(readlink -f -- "$file")"; fi
	done
}

suffixed() {
	suffix=$1
	shift
	for file; do emit one "$file$suffix"; done
}

# Sets goal to where the source $2 ends up under the destination $1.
arrive() {
	goal=${2%/}
	if [ -d "$1" ]; then goal=$1/${goal##*/}; else goal=$1; fi
}

link() {
	destination=$1
	shift
	for source; do
		arrive "$destination" "$source"
		emit one "$goal"
	done
}

copy() {
	destination=$1
	shift
	for source; do
		arrive "$destination" "$source"
		emit read "$source"
		emit all "$goal"
		if [ -L "$goal" ]; then content "$goal"; fi
	done
}

move() {
	destination=$1
	shift
	for source; do
		arrive "$destination" "$source"
		emit all "$source"
		emit all "$goal"
	done
}
