package ssh

import "strings"

// LikelyPOSIX reports whether the server's software is one that takes several
// sessions and runs commands in a Unix shell. Routers and switches often hang
// up when asked for either.
func (c *Conn) LikelyPOSIX() bool {
	software := strings.ToLower(string(c.link.client.ServerVersion()))
	for _, known := range []string{"-openssh", "-dropbear", "-tailscale"} {
		if strings.Contains(software, known) {
			return !strings.Contains(software, "windows")
		}
	}
	return false
}
