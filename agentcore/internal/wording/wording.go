// Package wording infers from a goal's English words what it asks for, so that a small model can be guided. Where nothing
// matches, as in another language, the model only gets less help.
package wording

import (
	"regexp"
	"strings"
	"sync"
)

// lazy compiles a pattern when it is first used. Letter case does not count.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) })
}

// sentenceStart matches the positions where an imperative verb can be.
const sentenceStart = `(?:^|[.!?]\s+|\bplease\s+|^(?:in|on|for) \S+ )`

var (
	// order matches a sentence that starts with the verb of a change, and is not a question.
	order = lazy(sentenceStart +
		`(raise|lower|increase|decrease|bump|turn|switch|insert|edit|modify|uncomment|comment out|correct|adjust|configure|` +
		`fix|mend|repair|change|set|make (?:it|\S+ \S*able|\S+ (?:private|ignore))|add|append|remove|delete|purge|clean up|get rid|` +
		`take(?: \S+){1,4} out|put|sort (?:it|that|this) out|list (?:it|them) in|forbid|disallow|restrict|` +
		`create|rename|move|replace|update|enable|disable|install|restart|compress|write an? (?:\S+ )?(?:script|file))` +
		`(?:\s(?:[^.!?]|[.!]\S)*)?(?:[.!]\s|[.!]?$)`)
	// wish matches a statement of how things should be. inquiry matches the words that make such a statement only a remark.
	wish    = lazy(`\b(should|must|needs? to|ha(s|ve) to|ought to)\b`)
	inquiry = lazy(`\?|\b(what|which|how|why|whether|if|answer|explain|describe|review|suggest|recommend|advise|idea|think|wonder|` +
		`check|verify|confirm|count|calculate|compute|determine|identify|output|return|report)\b|` +
		sentenceStart + `(who|when|where|is|are|was|does|do|did|has|have|can|could|would|will|should|must|need|` +
		`find|list|show|print|tell|give|look|see|read|compare|summari[sz]e|I|we|you)\b`)
	// resultOnly matches a goal that wants a result or no change, whatever its verbs.
	resultOnly = lazy(`\b(how many|how much|what is the|your (final )?answer|` +
		`(tell|show|update) me|add (up|the numbers)|put (simply|differently)|` +
		`correct me|(and|then) (show|print|count)|(change|update|edit|modify|fix|touch|delete|remove) nothing|` +
		`(restart|update|install|change|move|repair|fix) (of|failed|fails|hangs)|` +
		`(without|do not|don't) \w+ (anything|it|(the|any) files?))\b`)

	wholeFiles = lazy(`\b(permission|runnable|executable|readable|writable|able to (read|write|run)|private|chmod|owner|` +
		`delete|rename|move|copy|backup of|compress|link|restart|install)`)
	newFile    = lazy(`\b(?:write|create) (?:an? (?:\w+ ){1,2})?(?:called |named )?([\w-]+\.[a-z]{1,4})\b`)
	manyLines  = lazy(`\b(all|every)\b`)
	adding     = lazy(`\b(add|append|insert|also needs|list (it|them) in)\b`)
	takingAway = lazy(`\b(remove|delete|drop|get rid|take(?: \S+){1,4} out\b|replace|rewrite|overwrite|empty|clear|shorten|simplify|dedup)`)
	rewriting  = lazy(`\b(rewrite|overwrite|empty|clear|shorten|simplify|dedup|duplicate|` +
		`replace (the |its )?(whole |entire )?(content|text|file))`)
	replacing  = lazy(`\breplace`)
	inForce    = lazy(`\b(enable|uncomment|activate|set|turn (\S+ ){0,3}on|allow|raise|increase)\b`)
	arithmetic = lazy(`\b(how (many|much|often)|count|number of|sum|total|average|most|least|highest|lowest)\b`)
)

// Goal is what the user asked for.
type Goal string

// AsksForChange reports whether the goal asks for a change.
func (g Goal) AsksForChange() bool {
	wishes := g.matches(wish) && !g.matches(inquiry)
	return (g.matches(order) || wishes) && !g.matches(resultOnly)
}

// Creates reports whether the goal is to make something new, so that a file which it names is only an input.
func (g Goal) Creates() bool {
	match := order().FindStringSubmatch(string(g))
	if match == nil {
		return false
	}
	verb := strings.ToLower(match[1])
	return verb == "create" || verb == "put" || strings.HasPrefix(verb, "write")
}

// NewFile returns the name of a file that is to be made, or is empty.
func (g Goal) NewFile() string {
	if match := newFile().FindStringSubmatch(string(g)); match != nil {
		return match[1]
	}
	return ""
}

// IsAboutWholeFiles reports whether the goal is about whole files, and not about their text.
func (g Goal) IsAboutWholeFiles() bool { return g.matches(wholeFiles) }

// Adds reports whether text is to be added.
func (g Goal) Adds() bool { return g.matches(adding) }

// Removes reports whether the goal may remove text.
func (g Goal) Removes() bool { return g.matches(takingAway) }

// Rewrites reports whether the goal may replace any of a file's text.
func (g Goal) Rewrites() bool { return g.matches(rewriting) }

// FitsOneLine reports whether replacing one line may make the change, and no question is left to answer.
func (g Goal) FitsOneLine() bool {
	return !strings.Contains(string(g), "?") && !g.Adds() && !g.matches(manyLines) && (!g.Removes() || g.matches(replacing))
}

// IsAboutComments reports whether comments are to be made, changed or removed.
func (g Goal) IsAboutComments() bool { return strings.Contains(strings.ToLower(string(g)), "comment") }

// WantsUncommented reports whether the goal is to enable a setting that is commented out.
func (g Goal) WantsUncommented() bool { return g.matches(inForce) }

// Counts reports whether the goal needs arithmetic.
func (g Goal) Counts() bool { return g.matches(arithmetic) }

func (g Goal) matches(pattern func() *regexp.Regexp) bool { return pattern().MatchString(string(g)) }
