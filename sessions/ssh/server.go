package ssh

import "strings"

// LikelyPOSIX reports whether the server's software is one that takes several
// sessions and runs commands in a Unix shell. Routers and switches often hang
// up when asked for either. A control master does not tell the software, and is only shared with a host that shows a shell.
func (c *Conn) LikelyPOSIX() bool {
	if c.link.throughMaster() {
		return true
	}
	software := strings.ToLower(string(c.link.client.ServerVersion()))
	for _, known := range []string{"-openssh", "-dropbear", "-tailscale"} {
		if strings.Contains(software, known) {
			return !strings.Contains(software, "windows")
		}
	}
	return false
}
