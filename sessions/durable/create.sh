# Makes the session $id, unless it exists. write_files fills $dir, and its folder $stage.
if [ ! -d "$dir" ]; then
	command -v tmux >/dev/null || refuse unsupported 'it has no tmux'
	case $(script -V 2>/dev/null </dev/null) in
	*util-linux*) ;;
	*) refuse unsupported "it lacks util-linux's script" ;;
	esac
	mkdir -m 700 "$base" 2>/dev/null
	is_private || refuse unsupported "$base is not this account's own folder"
	stage=$dir/stage
	(umask 077 && mkdir "$dir" "$stage" && mkfifo "$dir/out" && write_files) || refuse unsupported "$base cannot be written"
	if ! said=$(
		exec 2>&1 </dev/null
		export HEARTH_DIR="$dir" HEARTH_SHELL="${SHELL:-/bin/sh}" HEARTH_TERM="$term"
		[ -z "${SSH_AUTH_SOCK-}" ] || export SSH_AUTH_SOCK="$dir/agent"
		# With a row too many, the first attach resizes it. Only then does tmux pass on the size in pixels.
		session -f "$dir/tmux.conf" new-session -d -x "$cols" -y $((rows + 1)) sh "$dir/keep" shell &&
			session pipe-pane -I && printf %s "$token" | session load-buffer -b token - &&
			session wait-for logging && session wait-for relaying
	); then
		session kill-server 2>/dev/null
		rm -rf "$dir"
		refuse unsupported "its tmux, which must be 2.8 or later, did not start: $said"
	fi
fi
