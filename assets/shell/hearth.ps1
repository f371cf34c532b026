# Hearth's PowerShell integration, run after the user's profile. It suits versions 5.1 and 7.
$global:__hearth = @{ Token = $env:HEARTH_TOKEN; Agent = "$env:HEARTH_AGENT"; Sent = 0; Prompt = $function:prompt; ReadLine = $function:PSConsoleHostReadLine }
$global:__hearth += @{ Running = $false; Taken = $null }
$env:HEARTH_TOKEN = $env:HEARTH_AGENT = $env:HEARTH_STARTUP = $null

function global:__hearth_send($text) { [Console]::Write("$([char]27)]$text$([char]7)") }

function global:__hearth_tell($text) {
    $global:__hearth.Sent += 1
    # The console's code page may lack a character of the text.
    $before = [Console]::OutputEncoding
    $narrow = $before.CodePage -ne 65001 -and $text -match '[^ -~]'
    if ($narrow) { [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false) }
    __hearth_send "7770;$($global:__hearth.Token);$($global:__hearth.Sent);$($text -replace '\p{Cc}', ' ')"
    if ($narrow) { [Console]::OutputEncoding = $before }
}

function global:__hearth_report_directory {
    $path = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath.Replace([IO.Path]::DirectorySeparatorChar, '/')
    if ($path -notmatch '^/') { $path = "/$path" }
    __hearth_send ('7;file://localhost' + [Uri]::EscapeDataString($path).Replace('%2F', '/'))
}

# A ~ before the agent's name says that any letter case will do.
function global:__hearth_is_agent($line) {
    $name = $global:__hearth.Agent.TrimStart('~')
    $pattern = "^ *$name(-ask|-plan)?( |$)"
    $name -and ($line -cmatch $pattern -or ($name -ne $global:__hearth.Agent -and $line -match $pattern))
}

function global:prompt {
    $fine = $?
    if ($global:__hearth.Running) {
        $global:__hearth.Running = $false
        $status = [int]!$fine
        # $LASTEXITCODE outlives its program, so it does not count for a cmdlet's error.
        $own = $global:Error.Count -and $global:Error[0].PSObject.Properties['InvocationInfo'] -and $global:Error[0].InvocationInfo -and
            $global:Error[0].InvocationInfo.HistoryId -eq (Get-History -Count 1).Id
        if (!$fine -and !$own -and (Test-Path variable:global:LASTEXITCODE) -and $global:LASTEXITCODE) { $status = $global:LASTEXITCODE }
        __hearth_send "133;D;$status"
    }
    __hearth_report_directory
    __hearth_tell prompt
    if (!$fine) { Write-Error failed -ErrorAction Ignore } # hands $? on to the user's prompt
    $text = & $global:__hearth.Prompt
    "$([char]27)]133;A$([char]7)$(-join $text)$([char]27)]133;B$([char]7)"
}

if ($global:__hearth.ReadLine -and (Get-Module PSReadLine)) {
    # PowerShell gets an empty line in the place of an agent line, so a goal is never its syntax.
    function global:PSConsoleHostReadLine {
        $line = & $global:__hearth.ReadLine
        if ($global:__hearth.Taken) { $line, $global:__hearth.Taken = $global:__hearth.Taken, $null }
        if (__hearth_is_agent $line) {
            __hearth_report_directory
            __hearth_tell "line;$line"
            return ''
        }
        if ("$line".Trim()) {
            $text = $line.Substring(0, [Math]::Min(8001, $line.Length)) -replace '%', '%25' -replace '\r?\n', '%0A' -replace '\t', '%09'
            __hearth_tell "typed;$($text -replace '\p{Cc}', '%00')"
            __hearth_tell "entered;$($line.Substring(0, [Math]::Min(2000, $line.Length)))"
            __hearth_send '133;C'
            $global:__hearth.Running = $true
        }
        $line
    }

    # A goal with a lone quote would wait for more lines.
    if (Get-PSReadLineKeyHandler -Bound | Where-Object { $_.Key -eq 'Enter' -and $_.Function -eq 'AcceptLine' }) {
        Set-PSReadLineKeyHandler -Chord Enter -BriefDescription AcceptLine -ScriptBlock {
            $editor, $line, $cursor, $problems = [Microsoft.PowerShell.PSConsoleReadLine], $null, $null, $null
            $editor::GetBufferState([ref]$line, [ref]$cursor)
            if (__hearth_is_agent $line) { $null = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$problems) }
            if ($problems) {
                $global:__hearth.Taken = $line
                $editor::AddToHistory($line)
                $editor::CancelLine()
            } else {
                $editor::AcceptLine()
            }
        }
    }
} else {
    __hearth_tell unbound
}
