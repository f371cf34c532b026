package powershell

import "strings"

// Probe prints what the POSIX probe does, in the same form.
const Probe = `"user: $([Environment]::UserName)"; "host: $([Environment]::MachineName)"; "home: $HOME"
"system: $([Environment]::OSVersion.VersionString)"; "shell: PowerShell $($PSVersionTable.PSVersion)"; ` +
	`"time: $(Get-Date -Format 'yyyy-MM-dd HH:mm zzz')"
'installed: ' + (('winget', 'choco', 'scoop', 'wsl', 'docker', 'kubectl', 'git', 'python' | ` +
	`Where-Object { Get-Command $_ -CommandType Application -ErrorAction Ignore }) -join ' ')
"folder: $($PWD.ProviderPath)"; 'first entries of the folder:'
Get-ChildItem -Force -ErrorAction Ignore | Select-Object -First 30 | ` +
	`ForEach-Object { if ($_.PSIsContainer) { $_.Name + '/' } else { $_.Name } }`

// Rule is added to every system prompt.
const Rule = "- The shell on this machine is PowerShell, not bash: there is no grep, sed, head or sudo. " +
	"Prefer plain cmdlets and pipes to variables and script blocks, which always need the user's approval.\n"

// Reword turns the POSIX commands that our prompts suggest into PowerShell's.
func Reword(prompt string) string {
	return strings.NewReplacer(
		"```bash", "```powershell",
		"cat FILE", "Get-Content FILE",
		"grep -rn WORD .", "Get-ChildItem -Recurse -File | Select-String -Pattern WORD",
		"  largest folders: du -sh ./* | sort -rh | head\n", "",
		"find . -type f -exec du -h {} + | sort -rh | head",
		"Get-ChildItem -Recurse -File | Sort-Object Length -Descending | Select-Object -First 10 FullName, Length",
		"grep, grep -c, tail, sed -n, or cut | sort | uniq -c | sort -rn | head",
		"Select-String, Select-Object -First, Get-Content -Tail, or Measure-Object",
		"sort | uniq -c | sort -rn | head", "Group-Object -NoElement | Sort-Object Count -Descending | Select-Object -First 10",
		"head, tail or grep. Write ./* rather than *.", "Select-Object -First or Select-String.",
	).Replace(prompt)
}
