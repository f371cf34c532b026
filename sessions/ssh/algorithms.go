package ssh

import (
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/ssh/internal/knownhosts"
	"hearth/sessions/sshconfig"
)

// AES-GCM comes first: the processor does it several times faster than Go does ChaCha20.
var fastCiphers = []string{ssh.CipherAES128GCM, ssh.CipherAES256GCM}

var preferredKeys = []string{ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521, ssh.KeyAlgoRSASHA512}

func chooseAlgorithms(c *ssh.ClientConfig, s sshconfig.Settings, known knownhosts.Entries) error {
	safe, weak := ssh.SupportedAlgorithms(), ssh.InsecureAlgorithms()
	c.Ciphers = algorithmList(s.Ciphers, toFront(safe.Ciphers, fastCiphers), weak.Ciphers)
	c.MACs = algorithmList(s.MACs, safe.MACs, weak.MACs)
	// The library takes the older name of Curve25519 to be the same algorithm, and so does not list it.
	kex := strings.ReplaceAll(s.KexAlgorithms, "curve25519-sha256@libssh.org", ssh.KeyExchangeCurve25519)
	c.KeyExchanges = algorithmList(kex, safe.KeyExchanges, weak.KeyExchanges)
	c.HostKeyAlgorithms = algorithmList(s.HostKeyAlgorithms, toFront(safe.HostKeys, preferredKeys), weak.HostKeys)
	if s.HostKeyAlgorithms == "" || strings.ContainsAny(s.HostKeyAlgorithms[:1], "+-") {
		// A server with several keys must show one that we can recognise.
		slices.SortStableFunc(c.HostKeyAlgorithms, func(a, b string) int { return known.Rank(a) - known.Rank(b) })
	}
	for name, list := range map[string][]string{
		"Ciphers": c.Ciphers, "MACs": c.MACs, "KexAlgorithms": c.KeyExchanges, "HostKeyAlgorithms": c.HostKeyAlgorithms,
	} {
		if len(list) == 0 {
			return fail(nil, "%s for %s names no algorithm that Hearth has; add another or remove the line", name, s.Alias)
		}
	}
	return nil
}

// algorithmList applies an option to the defaults. Weak algorithms count only where it names them.
func algorithmList(option string, defaults, weak []string) []string {
	if option == "" {
		return defaults
	}
	patterns := strings.Split(strings.TrimLeft(option, "+-^"), ",")
	var named []string
	for _, pattern := range patterns {
		for _, name := range slices.Concat(defaults, weak) {
			if sshconfig.Matches(name, []string{pattern}) && !slices.Contains(named, name) {
				named = append(named, name)
			}
		}
	}
	switch option[0] {
	case '+':
		return toFront(named, defaults)
	case '^':
		return toFront(defaults, named)
	case '-':
		return without(defaults, named)
	}
	return named
}

func toFront(list, first []string) []string { return slices.Concat(first, without(list, first)) }

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(name string) bool { return slices.Contains(unwanted, name) })
}

// signatureAlgorithms lists the ways in which a key may sign, without their certificate forms.
func signatureAlgorithms(key ssh.PublicKey, option string) []string {
	const certSuffix = "-cert-v01@openssh.com"
	candidates, suffix := []string{key.Type()}, ""
	if cert, ok := key.(*ssh.Certificate); ok {
		candidates, suffix = []string{cert.Key.Type()}, certSuffix
	}
	if candidates[0] == ssh.KeyAlgoRSA {
		candidates = []string{ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256, ssh.KeyAlgoRSA}
	}
	return slices.DeleteFunc(candidates, func(name string) bool {
		weak := slices.Contains(ssh.InsecureAlgorithms().PublicKeyAuths, name)
		if suffix != "" {
			name = strings.TrimSuffix(name, "@openssh.com") + suffix
		}
		if weak {
			return len(algorithmList(option, nil, []string{name})) == 0
		}
		return len(algorithmList(option, []string{name}, nil)) == 0
	})
}

func noCommonAlgorithm(s sshconfig.Settings, e *ssh.AlgorithmNegotiationError) error {
	option := "KexAlgorithms"
	for word, name := range map[string]string{"cipher": "Ciphers", "MAC": "MACs", "host key": "HostKeyAlgorithms"} {
		if strings.Contains(e.What, word) {
			option = name
		}
	}
	return fail(nil, "no %s in common with %s, which offers %s; allow one with \"%s +NAME\" in the ssh config",
		e.What, s.Alias, strings.Join(e.RequestedAlgorithms, ", "), option)
}
