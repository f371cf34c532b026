// Package web searches the web and reads pages for a model, and says who may do that.
package web

import (
	"cmp"
	"fmt"
	"strings"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/store/config"
)

// Choice says whether a question or a run may use the web.
type Choice string

// The choices.
const (
	AsSet Choice = "" // as the profile has it, or else the [web] settings
	On    Choice = "on"
	Off   Choice = "off"
)

// Allows reports whether p may look something up. Offline mode is the gateway's to enforce.
func (c Choice) Allows(p profile.Profile, set config.Web) bool {
	return c != Off && p.Web != profile.WebNever && (c == On || p.Web == profile.WebOn || set.Enabled)
}

// ProfileRefusal says why nothing is looked up for p whoever asks, or is empty.
func ProfileRefusal(p profile.Profile) string {
	if p.Web != profile.WebNever {
		return ""
	}
	return fmt.Sprintf("nothing is looked up, as the web access of the profile %s is never; change that, or choose another profile", p.Name)
}

// Refusal says why the lookup that a reply asks for is not made, or is empty. The profile is read again, since it may have
// changed during the run, and a fallback profile needs its own permission.
func (c Choice) Refusal(g *gateway.Gateway, reply inference.Reply) string {
	for _, name := range []string{cmp.Or(reply.FellBackFrom, reply.Profile), reply.Profile} {
		switch to, err := g.Resolve(name); {
		case err != nil:
			return "nothing is looked up: " + err.Error()
		case to.Profile.Web == profile.WebNever:
			return ProfileRefusal(to.Profile)
		case reply.FellBackFrom != "" && !c.Allows(to.Profile, g.Web()):
			return fmt.Sprintf("nothing is looked up, as the profile %s follows the setting web.enabled, which is off", name)
		}
	}
	return ""
}

// Wanted reports whether a goal mentions something that is not on the machine.
func Wanted(goal string) bool {
	const signals = "http,https,www,web,website,online,internet,search,research,look up,google,latest,newest,current,news," +
		"docs,documentation,changelog,release notes,cve,advisory,download,version,known bug,known issue"
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(goal), func(c rune) bool { return c < 'a' || c > 'z' }), " ") + " "
	for signal := range strings.SplitSeq(signals, ",") {
		if strings.Contains(words, " "+signal+" ") {
			return true
		}
	}
	return false
}
