# Hearth's fish integration, read after the user's own configuration.
set -gu __hearth_token $HEARTH_TOKEN
set -g __hearth_count 0
set -gu __hearth_agent "$HEARTH_AGENT"
set -e HEARTH_TOKEN
set -e HEARTH_AGENT
set -gu __hearth_ssh "$HEARTH_SSH"
set -e HEARTH_SSH

# A typed ssh goes through Hearth, which then shares its connection. A function of the user's own is left alone.
if test -n "$__hearth_ssh"; and not functions -q ssh
    function ssh
        if test -x $__hearth_ssh
            $__hearth_ssh $argv
        else
            command ssh $argv
        end
    end
end

function __hearth_report_directory
    printf '\e]7;file://%s%s\a' $hostname (string escape --style=url -- $PWD)
end

function __hearth_tell
    set __hearth_count (math $__hearth_count + 1)
    printf '\e]7770;%s;%d;%s\a' $__hearth_token $__hearth_count $argv[1]
end

# Tells the exported variables, only when a run starts.
function __hearth_report_env
    __hearth_tell "env;"(/usr/bin/env -0 | /usr/bin/env PATH="/usr/bin:/bin:$PATH" base64 | string join '') >/dev/tty 2>/dev/null
end

function __hearth_before_prompt --on-event fish_prompt
    __hearth_report_directory
    __hearth_tell prompt
    printf '\e]133;A\a'
end

function __hearth_before_command --on-event fish_preexec
    set -q __hearth_taken; and return
    set -l lines (string sub -l 8001 -- $argv[1] | string replace -a % %25 | string replace -a \t %09)
    __hearth_tell "typed;"(string join %0A -- $lines | string replace -ra '[[:cntrl:]]' %00)
    __hearth_tell "entered;"(string join ' ' -- (string sub -l 2000 -- $argv[1]) '' | string replace -ra '[[:cntrl:]]' ' ' | string trim -r)
    printf '\e]133;C\a'
end

function __hearth_after_command --on-event fish_postexec
    printf '\e]133;D;%d\a' $status
    set -e __hearth_taken
end

function hearth_run --description "Run one of the agent's commands in live shell mode"
    set -l shell sh
    command -q bash; and set shell bash --norc -p
    PAGER=cat GIT_PAGER=cat SYSTEMD_PAGER= env $shell -c -- $argv[1]
end

# Makes a word do nothing for a line that Hearth has taken.
function __hearth_reserve --argument-names word
    function $word --inherit-variable word --description "Start a run of Hearth's agent"
        set -q __hearth_taken; or command $word $argv
    end
end

# A ~ before the agent's name says that any letter case will do.
set -g __hearth_words
if test -n "$__hearth_agent"
    set __hearth_words (string trim -l -c '~' -- $__hearth_agent){,-ask,-plan}
end
for __hearth_word in $__hearth_words
    __hearth_reserve $__hearth_word
end

# Runs on Enter, before fish parses the line. Only a line that runs enters the
# history, so a goal that fish would read as syntax is quoted.
function __hearth_enter
    set -l line (commandline | string join ' ' | string replace -ra '[[:cntrl:]]' ' ' | string trim)
    set -l word (string split -m1 -f1 ' ' -- "$line")
    set -l sought $word
    string match -q '~*' -- $__hearth_agent; and set sought (string lower -- $word)
    test (status current-command) != read; and contains -- "$sought" $__hearth_words; or return 0
    __hearth_reserve $word
    set -l goal (string sub -s (math (string length -- $word) + 1) -- $line | string trim)
    if string match -qr "^'([^'\\\\]|\\\\['\\\\])*'\$" -- "$goal"
        set goal (string unescape -- $goal) # quoted here before, and recalled
    else if string match -qr '[^\w .,:/=+@-]' -- "$goal"
        commandline -r -- "$word '"(string replace -a \\ \\\\ -- $goal | string replace -a \' \\\')"'"
    else
        commandline -r -- $line
    end
    set -g __hearth_taken
    __hearth_report_directory
    __hearth_report_env
    __hearth_tell "line;$word $goal"
end

# Waits for the first prompt, by when fish has read the user's bindings.
function __hearth_start --on-event fish_prompt
    functions -e __hearth_start
    for mode in default insert
        bind -M $mode \e\[7772~ __hearth_report_env
        for key in \r \n
            set -l action (bind --user -M $mode $key 2>/dev/null | string split -r -m1 -f2 ' ')
            functions -q -- "$action"; or set action 'commandline -f execute'
            set -l next $mode
            bind --preset -M insert \r >/dev/null 2>&1; and set next insert
            bind -M $mode -m $next $key __hearth_enter $action
        end
    end
end
