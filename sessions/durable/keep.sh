# Runs in the session's tmux, in four roles. The shell's terminal is script's, so tmux neither reads
# the output nor answers its queries:  script → log → relay → the attached client, or /dev/null.
dir=$HEARTH_DIR
case $1 in
shell)
	exec 9<"$dir" && flock -s 9 # systemd leaves a locked folder of /tmp alone, however old it is
	sh "$0" log <"$dir/out" | sh "$0" relay &
	exec 3>"$dir/out"
	tmux wait-for attached # so that the shell's first queries get their answers
	SHELL=/bin/sh script -qefc 'exec sh "$HEARTH_DIR/keep" login' /dev/null >&3 3>&- 9<&-
	printf "$(cat "$dir/marker")" x $? >&3
	exec 3>&-
	wait
	;;
login)
	echo "$$ $PPID" >"$dir/pids"
	SHELL=$HEARTH_SHELL SSH_TTY=$(tty)
	export SSH_TTY TERM="$HEARTH_TERM" COLORTERM=truecolor
	unset TMUX TMUX_PANE TERM_PROGRAM TERM_PROGRAM_VERSION SHLVL HEARTH_DIR HEARTH_SHELL HEARTH_TERM
	exec sh "$dir/stage/start"
	;;
log)
	# Two files without a name take turns, on descriptors 5 and 6. The first line of each is its offset in the output.
	trap '' HUP
	export LC_ALL=C
	exec 8>&1
	# Output that is dropped may have turned on the mouse or other keys. The last of each such sequence is kept, in order.
	keep_modes() {
		private='[?]([0-9]+;)*(1|25|47|66|1[0-9]{3}|2004|2031)(;[0-9]+)*[hl]'
		grep -aoE "$(printf '\033')([=>c]|[[]($private|[<=>][0-9;]{0,9}[um]|[0-9] q))" | cat "$dir/modes" - 2>/dev/null |
			awk '/c$/ { split("", last); next } { last[$0] = NR } END { for (s in last) print last[s], s }' |
			sort -n | tail -n 200 | cut -d ' ' -f 2- >"$dir/modes.new" && mv "$dir/modes.new" "$dir/modes"
	}
	start=0 fd=5 files=0
	while file=$(mktemp /dev/shm/hearth.XXXXXX 2>/dev/null || mktemp "$dir/log.XXXXXX"); do
		[ $((files += 1)) -le 2 ] || keep_modes </proc/$$/fd/$fd
		echo $start >"$file"
		eval "exec $fd>>\"\$file\""
		rm "$file"
		[ $start != 0 ] || { echo $$ >"$dir/log" && tmux wait-for -S logging; }
		size=0
		while [ $size -lt @LOG_SIZE@ ]; do
			# tee writes its standard output first, so what a client has seen is in the log.
			case $({ dd bs=65536 count=128 2>&7 | tee /dev/fd/8 2>/dev/null >&$fd; } 7>&1) in
			'0+0 '*) break 2 ;;
			esac
			size=$(($(wc -c </proc/$$/fd/$fd) - ${#start} - 1))
		done
		start=$((start + size)) fd=$((11 - fd))
	done
	rm -rf "$dir"
	;;
relay)
	# USR1 says that a client waits at the pipe "next". USR2 is tmux's lock, after the client has fallen silent.
	trap : USR1
	trap 'silent=1' USR2
	trap 'read -r _ script <"$dir/pids" && kill -KILL "$script"; exit' HUP # script itself blocks that signal
	exec 3<&0
	echo $$ >"$dir/relay"
	tmux set -g lock-command "kill -USR2 $$; kill \$PPID" \; wait-for -S relaying
	while :; do
		silent=
		if mv "$dir/next" "$dir/sink" 2>/dev/null; then
			exec 5<>"$dir/sink" 4>"$dir/sink" 5<&-
		else
			exec 4>/dev/null
		fi
		{ echo && exec cat; } <&3 >&4 &
		copier=$!
		exec 4>&-
		until [ -p "$dir/next" ] || [ "$silent" ] || ! kill -0 $copier; do
			wait $copier && exit
		done
		kill $copier && wait $copier
	done 2>/dev/null
	;;
esac
