# Sends the output from offset $from on, and passes standard input to the shell.
is_private && session has-session 2>/dev/null || refuse gone
[ "$claim" = false ] || echo "$owner" >"$dir/owner"
[ "$(cat "$dir/owner")" = "$owner" ] || refuse taken
[ -z "${SSH_AUTH_SOCK-}" ] || ln -sfn "$SSH_AUTH_SOCK" "$dir/agent"
mkfifo "$dir/in.$$" "$dir/new.$$" && exec 7<>"$dir/in.$$" || exit
LC_ALL=C

send_log() {
	skip=$((from > $1 ? from - $1 : 0))
	printf "$marker" a $(($1 + skip))
	tail -c +$((skip + 1))
}

deliver() {
	exec 4<>"$dir/new.$$" 3<"$dir/new.$$" 7>&-
	mv "$dir/new.$$" "$dir/next" && kill -USR1 "$(cat "$dir/relay")" && read -r _ <&3 || exit
	exec 4>&-
	# One marker goes through the log and the relay. What came before it is taken from the log, and the rest from the relay.
	printf "$marker" s "$nonce" >"$dir/out" 2>&- 3<&- &
	sync=$(printf "$marker" s "$nonce")
	while IFS= read -r line <&3 || exit; do
		case $line in *"$sync") break ;; esac
	done
	# This also cuts off the client before, whose keys may still be on their way.
	session pipe-pane -I "cd \"\$HEARTH_DIR\" && exec <in.$$ && rm in.$$ && exec cat" || exit
	read -r shell _ 2>/dev/null <"$dir/pids"
	echo "hearth-attached $(session show-buffer -b token) ${shell:-0} $dir/tmux"

	logs=/proc/$(cat "$dir/log")/fd six=
	exec 5<"$logs/5" && read -r five <&5 || exit
	[ ! -e "$logs/6" ] || { exec 6<"$logs/6" && read -r six <&6; } || exit
	tr -d '\n' 2>/dev/null <"$dir/modes"
	if [ -z "$six" ]; then
		send_log "$five" <&5
	elif [ "$five" -lt "$six" ]; then
		send_log "$five" <&5 && send_log "$six" <&6
	else
		send_log "$six" <&6 && send_log "$five" <&5
	fi
	printf "$marker" e 0
	session wait-for -S attached
	exec cat <&3 5<&- 6<&-
}

deliver &
exec >/dev/null 2>&1
cat >&7
kill $!
rm -f "$dir/in.$$" "$dir/new.$$"
exit
