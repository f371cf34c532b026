# Hearth's fish integration, read after the user's own configuration.
set -gu __hearth_token $HEARTH_TOKEN
set -g __hearth_count 0
set -e HEARTH_TOKEN

function __hearth_report_directory
    printf '\e]7;file://%s%s\a' $hostname (string escape --style=url -- $PWD)
end

function __hearth_tell
    set __hearth_count (math $__hearth_count + 1)
    printf '\e]7770;%s;%d;%s\a' $__hearth_token $__hearth_count $argv[1]
end

function __hearth_before_prompt --on-event fish_prompt
    __hearth_report_directory
    __hearth_tell prompt
    printf '\e]133;A\a'
end

function __hearth_before_command --on-event fish_preexec
    set -q __hearth_taken; or printf '\e]133;C\a'
end

function __hearth_after_command --on-event fish_postexec
    printf '\e]133;D;%d\a' $status
    set -e __hearth_taken
end

# Does nothing for a line that Hearth has taken.
function agent --description "Start a run of Hearth's agent"
    set -q __hearth_taken; or command agent $argv
end

# Runs on Enter, before fish parses the line. Only a line that runs enters the
# history, so a goal that fish would read as syntax is quoted.
function __hearth_enter
    set -l line (commandline | string join ' ' | string replace -ra '[[:cntrl:]]' ' ' | string trim)
    test (status current-command) != read; and string match -qr '^agent( |$)' -- "$line"; or return 0
    set -l goal (string sub -s 6 -- $line | string trim)
    if string match -qr "^'([^'\\\\]|\\\\['\\\\])*'\$" -- "$goal"
        set goal (string unescape -- $goal) # quoted here before, and recalled
    else if string match -qr '[^\w .,:/=+@-]' -- "$goal"
        commandline -r -- "agent '"(string replace -a \\ \\\\ -- $goal | string replace -a \' \\\')"'"
    else
        commandline -r -- $line
    end
    set -g __hearth_taken
    __hearth_report_directory
    __hearth_tell "line;agent $goal"
end

# Waits for the first prompt, by when fish has read the user's bindings.
function __hearth_start --on-event fish_prompt
    functions -e __hearth_start
    for mode in default insert
        for key in \r \n
            set -l action (bind --user -M $mode $key 2>/dev/null | string split -r -m1 -f2 ' ')
            functions -q -- "$action"; or set action 'commandline -f execute'
            set -l next $mode
            bind --preset -M insert \r >/dev/null 2>&1; and set next insert
            bind -M $mode -m $next $key __hearth_enter $action
        end
    end
end
