# Hearth's zsh integration. ZDOTDIR points here for this one file, and is put
# back so that zsh goes on to the user's own.
typeset -g __hearth_token=$HEARTH_TOKEN __hearth_agent=$HEARTH_AGENT __hearth_ssh=${HEARTH_SSH-}
typeset -gi __hearth_count=0
if [[ -n $HEARTH_STARTUP ]]; then ZDOTDIR=$HEARTH_STARTUP; else unset ZDOTDIR; fi
unset HEARTH_TOKEN HEARTH_STARTUP HEARTH_AGENT HEARTH_SSH

__hearth_report_directory() {
	emulate -L zsh -o extended_glob -o no_multibyte
	local MATCH MBEGIN MEND
	printf '\e]7;file://%s%s\a' $HOST ${PWD//(#m)[^a-zA-Z0-9\/._~-]/%${(l:2::0:)$(([##16]#MATCH))}}
}

__hearth_tell() { printf '\e]7770;%s;%d;%s\a' "$__hearth_token" $((++__hearth_count)) "$1"; }
# Tells the exported variables, only when a run starts. They go to the terminal even if output is redirected to a log.
__hearth_report_env() {
	{ __hearth_tell "env;$(/usr/bin/env -0 | PATH=/usr/bin:/bin:$PATH /usr/bin/env base64)"; } >/dev/tty 2>/dev/null
}
__hearth_after_command() { printf '\e]133;D;%d\a' $?; }
__hearth_before_command() {
	# HIST_REDUCE_BLANKS takes a leading space off $1.
	local text=${1:0:8001}
	[[ -n ${__hearth_spaced-} && $text != ' '* ]] && text=" $text"
	__hearth_tell "typed;${${${${text//\%/%25}//$'\n'/%0A}//$'\t'/%09}//[[:cntrl:]]/%00}"
	__hearth_tell "entered;${${1:0:2000}//[[:cntrl:]]/ }"
	printf '\e]133;C\a'
}

# Runs one of the agent's commands in live shell mode.
hearth_run() {
	emulate -L zsh
	local -a shell=(sh)
	(( $+commands[bash] )) && shell=($commands[bash] --norc -p)
	PAGER=cat GIT_PAGER=cat SYSTEMD_PAGER= $shell -c -- "$1"
}

# A ~ before the agent's name says that any letter case will do.
__hearth_is_agent() {
	emulate -L zsh
	local word=${${1#"${1%%[^ ]*}"}%% *} name=${__hearth_agent#\~}
	[[ $name == $__hearth_agent ]] || word=${word:l}
	[[ -n $name && $word == $name(|-ask|-plan) ]]
}

# Runs last, since many themes set PS1 anew each time.
__hearth_before_prompt() {
	# PS1 reports the status too, for when a command has removed our hooks.
	local start=$'%{\e]133;D;%?\a\e]133;A\a%}'
	__hearth_report_directory
	__hearth_tell prompt
	if (( $+functions[_p9k_precmd] )); then
		# powerlevel10k sets PS1 after every other hook, and marks it itself if asked to.
		# It would also report an empty line as a command.
		typeset -g POWERLEVEL9K_TERM_SHELL_INTEGRATION=true _p9k__iterm_cmd=0
	elif [[ ! -o prompt_percent ]]; then
		printf '\e]133;A\a'
	elif [[ $PS1 != *"$start"* ]]; then
		PS1=$start$PS1$'%{\e]133;B\a%}'
	fi
}

# An agent line stays on the screen and enters the history, but zsh gets an
# empty one: the goal is never shell syntax.
__hearth_accept_line() {
	local last=$? line=${BUFFER//[[:cntrl:]]/ }
	[[ $CONTEXT == start ]] && __hearth_hook $last
	[[ $CONTEXT == start ]] && typeset -g __hearth_spaced=${(M)line# }
	if [[ $CONTEXT != start ]] || ! __hearth_is_agent "${line:0:2000}"; then
		zle __hearth_previous_accept_line -- "$@"
		return
	fi
	__hearth_report_directory
	__hearth_report_env
	__hearth_tell "line;$line"
	print -rs -- "$line"
	PREDISPLAY=$line BUFFER= POSTDISPLAY=
	region_highlight=("P0 ${#line} fg=8")
	zle .accept-line
}

# Puts our hooks in place, also again after a start-up file that was read anew has reset them.
__hearth_hook() {
	emulate -L zsh
	if (( ! $precmd_functions[(Ie)__hearth_before_prompt] && ! $precmd_functions[(Ie)__hearth_start] )); then
		# This prompt is reported late.
		printf '\e]133;D;%d\a' $1
		__hearth_report_directory
		__hearth_tell prompt
	fi
	precmd_functions=(__hearth_after_command ${precmd_functions:#__hearth_(start|after_command|before_prompt)} __hearth_before_prompt)
	preexec_functions=(${preexec_functions:#__hearth_before_command} __hearth_before_command)
	local map
	zle -N __hearth_report_env
	for map in emacs viins vicmd; do bindkey -M $map '\e[7772~' __hearth_report_env; done
	# powerlevel10k must stay last.
	if (( $precmd_functions[(Ie)_p9k_precmd] )); then
		precmd_functions=(${precmd_functions:#_p9k_precmd} _p9k_precmd)
		typeset -g POWERLEVEL9K_TERM_SHELL_INTEGRATION=true
	fi
}

# Waits for the first prompt, so that it wraps whatever the user's files set up.
__hearth_start() {
	emulate -L zsh
	__hearth_hook
	# A typed ssh goes through Hearth, which then shares its connection. A function of the user's own is left alone.
	if [[ -n $__hearth_ssh ]] && (( ! $+functions[ssh] )); then
		function ssh { if [[ -x $__hearth_ssh ]]; then "$__hearth_ssh" "$@"; else command ssh "$@"; fi }
	fi
	zle -A accept-line __hearth_previous_accept_line
	zle -N accept-line __hearth_accept_line
	__hearth_report_directory
	__hearth_tell prompt
	printf '\e]133;A\a'
}
[[ -o interactive ]] && precmd_functions+=(__hearth_start)

# A shell that gets this file later in its life has read its own.
if [[ -z ${__hearth_status-} && -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source "${ZDOTDIR-$HOME}/.zshenv"; fi
