package mask

import (
	"strings"
	"sync"
)

// format is a kind of token that is recognised by a prefix.
type format struct {
	prefixes string // separated by spaces
	body     class
	min      int
}

// formats lists a longer prefix before a shorter one that it starts with.
var formats = [...]format{
	// AWS
	{"AKIA ASIA ABIA ACCA", upper | digit, 16},
	// GitHub
	{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", base64URL, 20},
	// GitLab
	{"glpat- gldt- glrt- glptt- glcbt- gloas- glft- glagent-", nameByte, 20},
	// Slack
	{"xoxa- xoxb- xoxc- xoxe- xoxe.xoxp- xoxp- xoxr- xoxs- xapp-", base64URL, 10},
	// web hooks
	{"hooks.slack.com/services/ discord.com/api/webhooks/", base64URL | sign, 20},
	// Anthropic, OpenAI and their imitators
	{"sk-ant- sk-proj- sk-", base64URL, 16},
	// Stripe
	{"sk_live_ sk_test_ rk_live_ rk_test_ whsec_", alnum, 16},
	// Google
	{"AIza GOCSPX-", base64URL, 24},
	// Google, SendGrid, Vault, Doppler
	{"ya29. SG. hvs. hvb. dp.pt. dp.st.", nameByte, 24},
	// model hosts and services
	{"hf_ gsk_ xai- pplx- r8_ npm_ lin_api_ ntn_ sbp_ shpat_ shpss_", alnum, 30},
	// DigitalOcean, Databricks
	{"dop_v1_ doo_v1_ dor_v1_ dapi", lower | digit, 32},
	// more services
	{"dckr_pat_ tskey- tvly- nvapi- glsa_ sntrys_ sntryu_ figd_", base64URL, 20},
	// PyPI, Atlassian, Bedrock, Grafana
	{"pypi-AgE ATATT3 ABSK bedrock-api-key- glc_", base64URL | sign, 40},
	// shops, CI, hosting, packages
	{"shpca_ shppa_ sqp_ squ_ sqa_ bkua_ nfp_ vck_ vcp_ cfut_ cfat_ napi_ rubygems_ AKCp cmVmdGtu", alnum, 32},
	// Cerebras, Pulumi, Postman, Heroku, Swarm and others
	{"csk- pul- PMAK- NRAK- HRKU- xkeysib- sq0atp- sq0csp- SWMTKN- CCIPAT_", base64URL, 22},
	// Together, LangSmith, Pinecone, databases, Fly
	{"tgp_v1_ lsv2_pt_ lsv2_sk_ pcsk_ sb_secret_ pscale_tkn_ pscale_pw_ fo1_", base64URL, 24},
	// 1Password, Fly, Google's refresh tokens, Terraform
	{"ops_eyJ fm2_ 1//0 atlasv1.", base64URL | sign, 40},
	// age
	{"AGE-SECRET-KEY-", base64URL, 40},
}

type prefixed struct {
	prefix string
	*format
}

// prefixTable finds formats by their first byte. Most words stop at pairs, which
// has a bit for the first two bytes of each prefix.
type prefixTable struct {
	byFirst [256][]prefixed
	pairs   [256][4]uint64
}

var prefixes = sync.OnceValue(func() *prefixTable {
	var table prefixTable
	mark := func(prefix string) { table.pairs[prefix[0]][prefix[1]>>6] |= 1 << (prefix[1] & 63) }
	mark("eyJ")
	for i := range formats {
		for prefix := range strings.FieldsSeq(formats[i].prefixes) {
			mark(prefix)
			table.byFirst[prefix[0]] = append(table.byFirst[prefix[0]], prefixed{prefix, &formats[i]})
		}
	}
	return &table
})

func (t *prefixTable) mayStart(a, b byte) bool { return t.pairs[a][b>>6]&(1<<(b&63)) != 0 }

type tokenScanner struct {
	s string
	*prefixTable
	noJWT int // no JWT starts before here
}

// at recognises a token that starts at i.
func (t *tokenScanner) at(i int) span {
	rest := t.s[i:]
	if strings.HasPrefix(rest, "eyJ") {
		return t.jwt(i)
	}
	for _, f := range t.byFirst[rest[0]] {
		if !strings.HasPrefix(rest, f.prefix) {
			continue
		}
		start := i + len(f.prefix)
		head := near(t.s, start, 64)
		head = head[:skip(head, 0, f.body)]
		if len(head) < f.min || f.prefix == "sk-" && isPhrase(head) {
			continue
		}
		end := skip(t.s, start, f.body)
		return span{start, start + len(strings.TrimRight(t.s[start:end], "."))}
	}
	return span{}
}

// isPhrase spots short words joined by hyphens, as in OpenSSH's key type
// sk-ecdsa-sha2-nistp256.
func isPhrase(body string) bool {
	for word := range strings.SplitSeq(body, "-") {
		if len(word) > 11 || skip(word, 0, lower|digit) < len(word) {
			return false
		}
	}
	return true
}

// jwt also takes a token that was cut off after its header.
func (t *tokenScanner) jwt(i int) span {
	if i < t.noJWT {
		return span{}
	}
	end := skip(t.s, i, base64URL)
	if end-i < 10 || byteAt(t.s, end) != '.' {
		t.noJWT = end
		return span{}
	}
	end = skip(t.s, end, nameByte)
	return span{i + 3, i + len(strings.TrimRight(t.s[i:end], "."))}
}

// botToken recognises Telegram's 123456789:AA… by its colon at i.
func botToken(s string, i int) span {
	if !strings.HasPrefix(s[i:], ":AA") || i-skipBack(s, i, digit) < 8 || skip(near(s, i+1, 34), 0, base64URL) < 34 {
		return span{}
	}
	return span{i + 1, skip(s, i+1, base64URL)}
}
