# Prints a line for each session: its ID, clients, start, program and folder, with tabs between.
is_private || exit 0
for dir in "$base"/*; do
	state=$(session list-sessions -F '#{session_attached} #{session_created}' 2>/dev/null) || continue
	program= folder=
	if read -r shell _ <"$dir/pids" && stat=$(cat "/proc/$shell/stat"); then
		set -- ${stat##*) }
		program=$(cat "/proc/$6/comm") folder=$(readlink "/proc/$shell/cwd")
	fi 2>/dev/null
	printf '%s\t%s\t%s\t%s\t%s' "${dir##*/}" $state "$program" "$folder" | tr '\n' ' '
	echo
done
