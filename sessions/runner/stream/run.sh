# Runs the command $1 in the folder $2, with the input $4, between two marks made of $3. Our own standard
# input stays open as a lifeline: when that ends, by a cancel or a cut link, so does the command.
exec 3<&0 </dev/null 2>/dev/null

# The Go side fills in the lists.
command unset @SETTINGS@
export @UNATTENDED@

# Sets hearth_dirs to the search path $1 without its relative entries.
hearth_absolute() {
	hearth_rest=$1: hearth_dirs=
	while [ -n "$hearth_rest" ]; do
		case $hearth_rest in /*) hearth_dirs=${hearth_dirs:+$hearth_dirs:}${hearth_rest%%:*} ;; esac
		hearth_rest=${hearth_rest#*:}
	done
}

# With "." on the path, ls could be any file in the folder.
hearth_absolute "$PATH"
PATH=${hearth_dirs:-/usr/bin:/bin}

# This script runs only the system's programs. $7 says whether the command does too.
@FIND_SYSTEM_PATH@
if [ "$7" = true ]; then
	@USE_SYSTEM_ONLY@
fi
hearth_path=$PATH
PATH=$hearth_system

# $5 says whether the command only reads.
if [ "$5" = true ]; then
	export @READING_ONLY@
	for hearth_name in @SEARCH_PATHS@; do
		eval "hearth_absolute \"\$$hearth_name\""
		if [ -n "$hearth_dirs" ]; then eval "$hearth_name=\$hearth_dirs"; else unset "$hearth_name"; fi
	done
fi

if [ -n "$2" ] && ! cd -- "$2"; then
	echo "$3 gone"
	exit
fi

# Signals the processes that left our group but not our session, as timeout(1) does.
hearth_signal() {
	for hearth_file in /proc/[0-9]*/stat; do
		read -r hearth_stat <"$hearth_file" || continue
		set -- "$1" "${hearth_stat%% *}" ${hearth_stat##*) }
		if [ "$6" = $$ ] && [ "$5" != $$ ]; then kill "-$1" "$2"; fi
	done
}

# The watcher keeps standard output open, so the channel closes only when all is over.
(
	trap '' HUP TERM PIPE
	# For a job, Hearth may say "exited", after which only "stop" ends what is left, or "detach".
	read -r hearth_stat <&3
	if [ "$hearth_stat" = exited ]; then read -r hearth_stat <&3 || exit; fi
	[ "$hearth_stat" = detach ] && exit
	kill -TERM -$$
	hearth_signal TERM
	sleep 0.2 || sleep 1
	hearth_signal KILL
	kill -KILL -$$
) &
hearth_watcher=$!

echo "$3 started"
hearth_run() {
	# -p keeps bash from taking functions and options from the environment.
	if hearth_shell=$(command -v bash); then
		set -- --noprofile --norc -p -c -- "$1" bash
	else
		hearth_shell=$(command -v sh)
		set -- -c -- "$1" sh
	fi
	PATH=$hearth_path
	exec "$hearth_shell" "$@" 2>&1 3<&-
}
hearth_command() {
	if [ -z "$4" ]; then
		(hearth_run "$1")
	else
		# Only a built-in keeps the input out of the process list; ksh has print for that.
		if [ "$(command -v printf)" = printf ]; then printf %s "$4"; else print -rn -- "$4"; fi | (hearth_run "$1")
	fi
}
# $6 says whether it is a job. That lasts for as long as anything holds its output, so its status follows the mark.
if [ "$6" = true ]; then
	{ hearth_command "$@"; printf '\001%s%03d' "$3" $?; } 3<&- | (exec 3<&-; @RELAY@)
	kill -KILL $hearth_watcher
	exit 125 # Hearth takes this only if the status was lost
fi
hearth_command "$@"
hearth_status=$?
# After the watcher's TERM we are gone before this line, so it goes on to KILL.
kill -KILL $hearth_watcher
printf '\001%s' "$3"
exit $hearth_status
