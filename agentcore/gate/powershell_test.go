package gate

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestPowerShell(t *testing.T) {
	for level, lines := range map[Level][]string{
		ReadOnly: {
			`Get-ChildItem -Recurse -File | Select-String -Pattern 'a:\\b$'`, `cat "C:\Program Files\größe.txt" -tail 5`, `ls; pwd`,
			`Get-Process | Sort-Object CPU -Descending | Select-Object -First 5 Name, Id`, `Get-Service | Where-Object Status -eq Running`,
		},
		Ask: {
			``, `;`, `ls |`, `rm x`, `ls; rm x`, `ls | Remove-Item`, `ls | ForEach-Object Delete`, `ls > x`,
			`ls & rm x`, "ls\nrm x", "ls\rrm x", `'ls' x`, `.\ls`, `ls.exe`,
			`ls (rm x)`, `ls $(rm x)`, `ls "$(rm x)"`, `ls @x`, "ls `; x", `ls | where { rm x }`, `ls 'a''`, `ls 'a`, `ls --% x`, `ls # x`,
			`ls -OutVariable x`, `ls -Rec`, `ls -Path:x`, `Get-Process -ComputerName far`,
			"ls \u2013OutVariable x", "ls 'a\u2019; rm x; \u2018b'", "ls a\u00a0b",
			`ls \\far\share`, `ls //far/share`, `ls a, '\/far\share'`, `ls \??\UNC\far`, `ls Env:`,
			`cat Env:\KEY`, `ls FileSystem::x`, `sls x \\far\f`, `cat list | cat`,
			// These only read in sh.
			`echo a\;rm x`, `cat 'a'\;rm x`, `grep x y`, `find . -name x`,
		},
		Refuse: {"ls \x00", strings.Repeat("ls;", 11_000)},
	} {
		for _, line := range lines {
			if v := CheckPowerShell(line); v.Level != level || v.Reason == "" || strings.ContainsAny(v.Reason, "\r\n\x00") {
				t.Errorf("%.80q: %+v, want %s", line, v, level)
			}
		}
	}
}

// Whatever comes before it, a command that follows a closed line must ask.
func TestPowerShellNeverPassesASecondCommand(t *testing.T) {
	pieces := strings.Split("ls§ § §cat§|§;§,§a§'§\"§ 'b' §\\§`§$§(§)§#§-Force§\u2019§\n§sort", "§")
	random, passed := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		line := "ls "
		for range random.IntN(6) {
			line += pieces[random.IntN(len(pieces))]
		}
		if CheckPowerShell(line).Level != ReadOnly {
			continue
		}
		passed++
		for _, tail := range []string{";rm x", "|rm", " (rm x)", " >x", "\nrm x"} {
			if CheckPowerShell(line+tail).Level == ReadOnly {
				t.Fatalf("%q passes", line+tail)
			}
		}
	}
	if passed < 1000 {
		t.Errorf("only %d lines passed", passed)
	}
}
