# Hearth's bash integration. It stands in for the rc file, and reads the
# user's own files first.
__hearth_token=$HEARTH_TOKEN __hearth_startup=$HEARTH_STARTUP __hearth_agent=$HEARTH_AGENT __hearth_count=0
__hearth_ssh=${HEARTH_SSH-}
unset HEARTH_TOKEN HEARTH_STARTUP HEARTH_AGENT HEARTH_SSH

if [[ $__hearth_startup == login ]]; then
	[[ -r /etc/profile ]] && . /etc/profile
	for __hearth_startup in ~/.bash_profile ~/.bash_login ~/.profile; do
		[[ -r $__hearth_startup ]] && { . "$__hearth_startup"; break; }
	done
	# A shell that is given an rc file is no login shell to bash.
	if ! builtin shopt -q login_shell; then
		logout() { builtin exit "$@"; }
		[[ $(builtin trap -p EXIT) ]] || builtin trap '[[ -r ~/.bash_logout ]] && . ~/.bash_logout' EXIT
	fi
elif [[ -r $__hearth_startup ]]; then
	. "$__hearth_startup"
fi
unset __hearth_startup

__hearth_report_directory() {
	local LC_ALL=C url= rest=$PWD code
	while [[ $rest == *[^a-zA-Z0-9/._~-]* ]]; do
		url+=${rest%%[^a-zA-Z0-9/._~-]*}
		rest=${rest#"${rest%%[^a-zA-Z0-9/._~-]*}"}
		builtin printf -v code '%d' "'${rest:0:1}"
		builtin printf -v code '%%%02X' $((code & 255))
		url+=$code rest=${rest:1}
	done
	builtin printf '\e]7;file://%s%s\a' "$HOSTNAME" "$url$rest"
}

__hearth_tell() {
	builtin printf '\e]7770;%s;%d;%s\a' "$__hearth_token" $((++__hearth_count)) "$1"
}

# Tells the exported variables, only when a run starts. They go to the terminal even if output is redirected to a log.
__hearth_report_env() {
	{ __hearth_tell "env;$(/usr/bin/env -0 | PATH=/usr/bin:/bin:$PATH /usr/bin/env base64)"; } >/dev/tty 2>/dev/null
}

# From 5.1 on, bash runs each element of the array PROMPT_COMMAND, and gives each the command's own status.
__hearth_has_array=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501))

# Runs at each prompt, after the user's commands, since many of those set PS1 anew.
__hearth_prompt() {
	local status=$? start='\[\e]133;A;redraw=last\a\]' run='\e]133;C\a'
	((__hearth_has_array)) && builtin printf '\e]133;D;%d\a' "$status"
	# PS1 reports the status too, for an old bash, and for when a command has removed this hook.
	builtin shopt -q promptvars && start='\[\e]133;D;$?\a\]'$start
	if [[ ${__hearth_undo-} ]]; then
		builtin eval "$__hearth_undo"
		__hearth_undo=
	fi
	__hearth_report_directory
	__hearth_tell prompt
	[[ $PS1 == *"$start"* ]] || PS1=$start$PS1'\[\e]133;B\a\]'
	[[ ${PS0-} == *"$run"* ]] || PS0=${PS0-}$run
	# bash-preexec would take our Enter for the command, so it is armed only after that.
	if [[ ${__hearth_bound-} && ${__bp_preexec_interactive_mode+loaded} ]]; then
		__bp_interactive_mode() { :; }
	fi
	__hearth_primary=1
	return "$status"
}

# Puts __hearth_prompt after the user's commands. As an element of its own, it outlasts PROMPT_COMMAND=….
__hearth_hook() {
	local command commands=()
	if ((!__hearth_has_array)); then
		command=${PROMPT_COMMAND-}
		command=${command//$'\n'__hearth_prompt/}
		PROMPT_COMMAND=${command/#__hearth_prompt/:}$'\n'__hearth_prompt
		return
	fi
	[[ ${PROMPT_COMMAND[*]-} == *' __hearth_prompt' ]] && return
	for command in "${PROMPT_COMMAND[@]}"; do
		[[ $command == __hearth_prompt ]] || commands+=("$command")
	done
	PROMPT_COMMAND=("${commands[@]:-}" __hearth_prompt)
}

# Runs one of the agent's commands in live shell mode.
hearth_run() { PAGER=cat GIT_PAGER=cat SYSTEMD_PAGER= "$BASH" --noprofile --norc -p -c -- "$1"; }

# A typed ssh goes through Hearth, which then shares its connection. A function of the user's own is left alone.
if [[ $__hearth_ssh ]] && ! builtin declare -F ssh >/dev/null; then
	function ssh { if [[ -x ${__hearth_ssh-} ]]; then "$__hearth_ssh" "$@"; else command ssh "$@"; fi; }
fi

# A ~ before the agent's name says that any letter case will do.
__hearth_is_agent() {
	local word=$1 name=${__hearth_agent#\~}
	[[ $name == "$__hearth_agent" ]] || word=${word,,}
	[[ $name && ($word == "$name" || $word == "$name-ask" || $word == "$name-plan") ]]
}

# Tells the line that was entered, for the history. Its first argument is the kind of message.
__hearth_tell_typed() {
	local text=${READLINE_LINE:0:8001}
	text=${text//\%/%25} text=${text//$'\n'/%0A} text=${text//$'\t'/%09}
	__hearth_tell "$1;${text//[[:cntrl:]]/%00}"
}

# Runs on Enter, before bash parses the line. For this one line `agent` is an
# alias that starts a comment: the goal is never shell syntax, yet it stays on
# the screen and enters the history as typed.
__hearth_enter() {
	local status=$? IFS=$' \t\n'
	if [[ ${PROMPT_COMMAND[*]-} != *__hearth_prompt* ]]; then
		# The last command removed our hook, so this prompt is reported late.
		builtin printf '\e]133;D;%d\a' "$status"
		__hearth_prompt
	fi
	# The number of the command rises when it starts, which tells a continuation line from an answer to `read -e`.
	local number='\#'
	((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) && number=${number@P} || number=
	if [[ ! ${__hearth_primary-} ]]; then
		[[ $number && $number == "${__hearth_number-}" ]] && __hearth_tell_typed continued
		return 0
	fi
	__hearth_primary= __hearth_number=$number
	__hearth_hook
	[[ ${__bp_preexec_interactive_mode+loaded} ]] && __bp_preexec_interactive_mode=on
	local line=${READLINE_LINE//[[:cntrl:]]/ }
	local word=${line:0:2000}
	word=${word#"${word%%[^ ]*}"} word=${word%% *}
	if ! __hearth_is_agent "$word"; then
		__hearth_tell_typed typed
		__hearth_tell "entered;${line:0:2000}"
		return 0
	fi
	__hearth_report_directory
	__hearth_report_env
	__hearth_tell "line;$line"
	if builtin shopt -q expand_aliases interactive_comments; then
		__hearth_undo=$(builtin alias -- "$word" 2>/dev/null) || __hearth_undo="builtin unalias $word"
		[[ $__hearth_undo == "$word="* ]] && __hearth_undo="builtin alias $__hearth_undo"
		[[ $- == *H* ]] && __hearth_undo+='; builtin set -H'
		builtin set +H
		builtin alias "$word=#"
		READLINE_LINE=$line
	else
		builtin history -s -- "$line"
		READLINE_LINE=
	fi
}

__hearth_bind() {
	local map key
	# Without READLINE_LINE, or with another line editor, Hearth watches the keys.
	[[ ${BASH_VERSINFO[0]} -ge 4 && -z ${BLE_VERSION-} && (-o emacs || -o vi) ]] || return 1
	[[ $(builtin bind -q accept-line) == *'"\C-m"'* ]] || return 1
	for map in emacs vi-insert vi-command; do
		builtin bind -m $map -x '"\e[7770~": __hearth_enter "$_"'
		builtin bind -m $map -x '"\e[7772~": __hearth_report_env "$_"'
		builtin bind -m $map '"\e[7771~": accept-line'
		for key in m j; do
			builtin bind -m $map '"\C-'$key'": "\e[7770~\e[7771~"'
		done
	done
}
if __hearth_bind; then __hearth_bound=1; else __hearth_tell unbound; fi
unset -f __hearth_bind

# An exported PROMPT_COMMAND would name our functions to shells that lack them.
builtin export -n PROMPT_COMMAND PS0 PS1
__hearth_hook
