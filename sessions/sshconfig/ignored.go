package sshconfig

// unsupported are options whose absence a user would notice, so a host that turns one on gets a warning.
var unsupported = []string{
	"bindinterface", "forwardx11", "knownhostscommand",
	"localcommand", "proxyusefdpass", "refuseconnection",
	"tunnel", "verifyhostkeydns",
}

// harmless are options that tune the ssh program itself, that stock files set, or that OpenSSH has retired.
var harmless = []string{
	"addkeystoagent", "canonicalizepermittedcnames", "channeltimeout", "casignaturealgorithms", "checkhostip", "cipher",
	"compression", "compressionlevel", "controlmaster", "controlpersist", "enableescapecommandline", "enablesshkeysign",
	"escapechar", "fallbacktorsh", "fingerprinthash", "forkafterauthentication", "forwardx11timeout",
	"forwardx11trusted", "gssapiclientidentity", "gssapidelegatecredentials", "gssapikexalgorithms",
	"gssapikeyexchange", "gssapirenewalforcesrekey", "gssapiserveridentity", "gssapitrustdns",
	"hostbasedacceptedalgorithms", "hostbasedkeytypes", "ipqos", "kbdinteractivedevices", "keepalive", "loglevel",
	"logverbose", "obscurekeystroketiming", "permitlocalcommand", "protocol", "rekeylimit", "requesttty",
	"requiredrsasize", "rhostsrsaauthentication", "rsaauthentication", "securitykeyprovider", "sessiontype",
	"stdinnull", "streamlocalbindmask", "syslogfacility", "tcpkeepalive", "tunneldevice", "updatehostkeys",
	"usekeychain", "useprivilegedport", "useroaming", "usersh", "versionaddendum", "visualhostkey", "warnweakcrypto",
	"xauthlocation",
}
