package highlight

import (
	"slices"
	"strings"
	"sync"
)

// languages is keyed by the names that fences use.
var languages = sync.OnceValue(func() map[string]*language {
	comment := func(open string) region { return region{open: open, class: Comment} }
	block := func(open, end string) region { return region{open: open, close: end, class: Comment, multiline: true} }
	quoted := func(mark string) region { return region{open: mark, close: mark, class: Literal, escapes: true} }
	long := func(mark string, escapes bool) region {
		return region{open: mark, close: mark, class: Literal, escapes: escapes, multiline: true}
	}
	hash := []region{comment("#"), quoted(`"`), quoted("'")}
	slashes := []region{comment("//"), block("/*", "*/"), quoted(`"`), quoted("'"), long("`", false)}
	const common = "if else for while do switch case default break continue return true false "

	all := map[string]*language{}
	add := func(names string, l language, keywords string) {
		l.keywords = strings.Fields(keywords)
		slices.Sort(l.keywords)
		for name := range strings.FieldsSeq(names) {
			all[name] = &l
		}
	}
	add("bash sh zsh ksh dash fish shell shellscript", language{
		shell: true, regions: []region{comment("#"), long(`"`, true), long("'", false)},
	},
		"if then elif else while until do time begin not and or")
	add("powershell pwsh ps1 ps", language{
		shell:   true,
		anyCase: true,
		regions: []region{block("<#", "#>"), comment("#"), long(`"`, false), long("'", false)},
	},
		"if else elseif try")
	add("python py python3", language{regions: append([]region{long(`"""`, true), long("'''", true)}, hash...)},
		"if elif else for while break continue return def class import from as with try "+
			"except finally raise pass lambda yield in is not and or "+
			"global nonlocal assert del async await match case None True False")
	add("ruby rb perl pl awk", language{regions: hash},
		common+"def end class module elsif unless until begin rescue ensure yield nil require "+
			"sub my our use foreach when then print printf BEGIN END")
	add("cmd bat batch", language{
		anyCase: true,
		regions: []region{comment("::"), comment("REM "), comment("rem "), {open: `"`, close: `"`, class: Literal}},
	},
		"if else for in do goto call set setlocal endlocal echo exit not exist defined errorlevel equ neq lss leq gtr geq shift pause")
	add("applescript", language{regions: []region{block("(*", "*)"), comment("--"), comment("#"), quoted(`"`)}},
		"on end try error if then else repeat with while until tell set to of return property script do shell log is not and or true false")
	add("go golang", language{regions: slashes},
		common+"func package import var const type struct interface map chan go defer select range fallthrough goto nil iota")
	add("javascript js jsx mjs typescript ts tsx", language{regions: slashes},
		common+"function const let var class extends new this import export from async "+
			"await try catch finally throw typeof instanceof of in "+
			"null undefined interface type enum yield")
	add("c h cpp c++ cc hpp java cs csharp c# kotlin kt swift scala php groovy dart", language{regions: slashes},
		common+"void int char long short float double bool boolean unsigned const static "+
			"struct union enum typedef sizeof class interface public "+
			"private protected new delete this try catch finally throw throws import package "+
			"namespace using template virtual override extends "+
			"implements final null nullptr NULL include define auto var val let fun func function foreach echo")
	add("rust rs", language{regions: []region{comment("//"), block("/*", "*/"), long(`"`, true)}},
		common+"fn let mut const static struct enum impl trait pub use mod match loop in "+
			"as where self Self async await move ref unsafe dyn type")
	add("lua", language{regions: []region{block("--[[", "]]"), comment("--"), quoted(`"`), quoted("'")}},
		common+"function local end then elseif repeat until nil and or not in")
	add("sql mysql postgresql postgres psql sqlite", language{
		anyCase: true, regions: []region{comment("--"), block("/*", "*/"), long("'", false)},
	},
		"select from where and or not null is in as on join left right inner outer group "+
			"by order having limit offset insert into values update set "+
			"delete create alter drop table index view database primary key foreign references "+
			"distinct union all case when then else end begin "+
			"commit rollback grant to with like between exists desc asc explain analyze vacuum default unique")
	add("json jsonc json5 jsonl", language{keys: true, regions: []region{comment("//"), quoted(`"`)}}, "true false null")
	add("yaml yml ansible toml ini env dotenv properties cfg systemd hcl terraform tf make makefile",
		language{keys: true, regions: hash}, "true false null yes no")
	add("css scss less", language{keys: true, regions: []region{block("/*", "*/"), quoted(`"`), quoted("'")}}, "important")
	add("dockerfile docker containerfile nginx apache apacheconf conf sshconfig ssh_config caddyfile",
		language{leading: true, regions: hash}, "AS")
	add("xml html xhtml svg vue", language{tags: true, keys: true, regions: []region{block("<!--", "-->"), quoted(`"`)}}, "")
	add("latex tex math katex", language{regions: []region{comment("%")}}, "")
	add("mermaid", language{regions: []region{comment("%%"), quoted(`"`)}},
		"flowchart graph subgraph end sequenceDiagram stateDiagram classDiagram erDiagram "+
			"participant actor loop alt else opt par state class note Note")
	return all
})
