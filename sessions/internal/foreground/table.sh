# Lists the processes, one a line: id, parent, group, terminal, the terminal's foreground group, age in seconds, name.
if [ -r /proc/self/stat ]; then
	read -r now _ </proc/uptime
	read_stat() {
		read -r stat <"$1" || return
		name=${stat#*\(} && name=${name%\)*}
		set -- ${stat%% *} ${stat##*) }
		# A name can hold a line break and pose as the rest of a row, but not as a whole one.
		[ $# -gt 40 ] && echo "$1 $3 $4 $6 $7 $((${now%.*} - ${21} / 100)) $name"
	}
	for file in /proc/[0-9]*/stat; do read_stat "$file"; done 2>/dev/null
else
	ps -A -o pid= -o ppid= -o pgid= -o tty= -o tpgid= -o etime= -o ucomm= | awk '{
		n = split($6, t, /[-:]/)
		age = t[n] + 60 * t[n-1] + (n > 2 ? 3600 * t[n-2] : 0) + (n > 3 ? 86400 * t[1] : 0)
		print $1, $2, $3, ($4 ~ /^[?-]/ ? 0 : $4), $5, age, $7
	}'
fi
