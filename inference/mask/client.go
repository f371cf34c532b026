package mask

import (
	"slices"
	"strings"
	"sync"
)

// client says how a program takes a password on its command line. Options with a name that suggests a secret, such as
// --password, need no entry.
type client struct {
	// names are those of the programs, or of subcommands.
	names string
	// options are the letters of short options whose value is a secret. With glued, it is right after the letter.
	options string
	glued   bool
	// shortOnly says that the program has no options of one dash and several letters, so -psecret is -p with its value.
	shortOnly bool
	// logins are the letters whose value is a user and a password, with separator between them.
	logins, separator string
	// storesSecrets says that the values of its NAME=VALUE operands are secrets.
	storesSecrets bool
	// operand, if set, finds the secret among the words of the command.
	operand func(words []string) int
}

//nolint:misspell // Mosquitto is a program.
var clientTable = []client{
	{names: "mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlpump mysqlbinlog mysqlslap mysqlsh mysql_upgrade " +
		"mariadb mariadb-dump mariadb-admin mariadb-check 7z 7za 7zz rar unrar", options: "p", glued: true},
	{names: "sshpass", options: "p", shortOnly: true},
	{names: "login mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop cqlsh cypher-shell mycli " +
		"rabbitmqadmin useradd usermod rdesktop ncftp ncftpget ncftpput ncftpls couchbase-cli beeline " +
		"amtool govc racadm certutil doveadm esxcli", options: "p"},
	{names: "sqlcmd bcp osql isql tsql mssql-cli ipmitool mosquitto_pub mosquitto_sub mosquitto_rr zip unzip",
		options: "P", shortOnly: true},
	{names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldapmodrdn security ipa-client-install vsql",
		options: "w", shortOnly: true},
	{names: "ldappasswd", options: "wsa"},
	{names: "slappasswd", options: "s"},
	{names: "smbpasswd", options: "w"},
	{names: "k3s rke2 doctl", options: "t"},
	{names: "nuget", options: "k"},
	{names: "pk12util", options: "WK"},
	{names: "redis-cli valkey-cli keydb-cli redis-benchmark", options: "a", operand: lastAfter("auth", "AUTH")},
	{names: "snmpwalk snmpget snmpset snmpbulkwalk snmpbulkget snmpgetnext snmptable snmptrap snmpstatus", options: "cAX"},
	{names: "ssh-keygen", options: "NP"},
	{names: "openssl", options: "kK", operand: lastAfter("passwd")},
	{names: "curl", logins: "uUE", separator: ":"},
	{names: "transmission-remote", logins: "n", separator: ":"},
	{names: "etcdctl", logins: "u", separator: ":"},
	{names: "http https xh", logins: "a", separator: ":"},
	{names: "ab", logins: "AP", separator: ":"},
	{names: "lftp", logins: "u", separator: ","},
	{names: "smbclient rpcclient smbcacls smbget winexe", logins: "U", separator: "%"},
	{names: "samba-tool", logins: "U", separator: "%", operand: newUser},
	{names: "wbinfo", logins: "a", separator: "%"},
	{names: "net", logins: "U", separator: "%", operand: windowsUser},
	{names: "htpasswd mosquitto_passwd", operand: batchPassword},
	{names: "add_user change_password authenticate_user wpa_passphrase", operand: nth(1)},
	{names: "reset-admin-password convertto-securestring", operand: firstOperand},
	{names: "vault bao", operand: lastAfter("login", "unseal"), storesSecrets: true},
	{names: "secret secrets", operand: storedSecret, storesSecrets: true},
	{names: "composer", operand: composerLogin},
	{names: "bundle", separator: ":", operand: lastAfter("config")},
	{names: "sp_addlogin", operand: nth(1)},
	{names: "rclone", operand: lastAfter("obscure")},
	{names: "db2", operand: nextAfter("using")},
	{names: "rootpw", operand: optionsThenOperand},
	{names: "hash-password", operand: nextAfter("--plaintext")},
	{names: "mc", operand: minioAlias},
	{names: "signtool", operand: nextAfter("/p")},
	{names: "schtasks", operand: nextAfter("/rp")},
	{names: "com2sec com2sec6", operand: nth(2)},
	{names: "trapsink trap2sink informsink incominguser outgoinguser", operand: nth(1)},
	{names: "mkpasswd sqlconnectinfo", operand: nth(2)},
	{names: "radtest", operand: nth(1)},
	{names: "sqlplus expdp impdp rman sqlldr", separator: "/", operand: firstOperand},
	{names: "x11vnc", operand: nextAfter("-storepasswd")},
	{names: "createuser", operand: snmpUser},
	{names: "xfreerdp wlfreerdp", separator: ":", operand: withPrefix("/p:")},
	{names: "setuser", separator: ">", operand: withPrefix(">")},
	// These end another program's command, and have a -p of their own.
	{names: "ssh scp sftp rsync mkdir cp install ps nc journalctl tar grep psql"},
}

var clients = sync.OnceValue(func() map[string]*client {
	byName := map[string]*client{}
	for i := range clientTable {
		for name := range strings.FieldsSeq(clientTable[i].names) {
			byName[name] = &clientTable[i]
		}
	}
	return byName
})

// An operand function returns the index of the secret among the words, or a negative number.

func nth(n int) func([]string) int { return func([]string) int { return n } }

func firstOperand(words []string) int {
	return slices.IndexFunc(words, func(w string) bool { return !strings.HasPrefix(w, "-") })
}

func withPrefix(prefix string) func([]string) int {
	return func(words []string) int {
		return slices.IndexFunc(words, func(w string) bool { return strings.HasPrefix(w, prefix) })
	}
}

func nextAfter(option string) func([]string) int {
	return func(words []string) int {
		if i := slices.Index(words, option); i >= 0 {
			return i + 1
		}
		return -1
	}
}

// lastAfter finds the last word, if one of the subcommands is before it.
func lastAfter(subcommands ...string) func([]string) int {
	return func(words []string) int {
		last := len(words) - 1
		if last > 0 && !strings.Contains(strings.TrimRight(words[last], "="), "=") &&
			slices.ContainsFunc(words[:last], func(w string) bool { return slices.Contains(subcommands, w) }) {
			return last
		}
		return -1
	}
}

// batchPassword finds the last word of htpasswd -b FILE USER PASSWORD.
func batchPassword(words []string) int {
	if slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "-") && strings.Contains(w, "b") }) &&
		len(words) >= 3 {
		return len(words) - 1
	}
	return -1
}

// windowsUser finds the password in net user NAME PASSWORD and in net use SHARE /user:NAME PASSWORD.
func windowsUser(words []string) int {
	if len(words) < 3 || !equalsAny(words[0], "user", "use") {
		return -1
	}
	for i := 2; i < len(words); i++ {
		if !startsWithAny(words[i], "/", `\\`) {
			return i
		}
	}
	return -1
}

// minioAlias finds the secret in mc alias set NAME URL ACCESS SECRET.
func minioAlias(words []string) int {
	if i := withPrefix("http")(words); i >= 2 && equalsAny(words[0], "alias", "config") {
		return i + 2
	}
	return -1
}

// snmpUser finds the first password of createUser NAME SHA PASSWORD AES PASSWORD.
func snmpUser(words []string) int {
	if len(words) >= 3 && startsWithAny(words[1], "md5", "sha") {
		return 2
	}
	return -1
}

// storedSecret finds the secret in gh secret set NAME --body VALUE and similar commands.
func storedSecret(words []string) int {
	if len(words) == 0 || !equalsAny(words[0], "set", "create", "put", "add", "update", "patch") {
		return -1
	}
	i := slices.IndexFunc(words, func(w string) bool { return equalsAny(w, "--body", "-b", "--value", "--data") })
	if i < 0 {
		return -1
	}
	return i + 1
}

// optionsThenOperand finds the password in Kickstart's rootpw --plaintext PASSWORD.
func optionsThenOperand(words []string) int {
	if n := firstOperand(words); n > 0 {
		return n
	}
	return -1
}

// newUser finds the password in samba-tool user create NAME PASSWORD.
func newUser(words []string) int {
	if len(words) >= 4 && words[0] == "user" && equalsAny(words[1], "create", "add") {
		return 3
	}
	return -1
}

// composerLogin finds the password in composer config http-basic.HOST USER PASSWORD.
func composerLogin(words []string) int {
	if withPrefix("http-basic.")(words) < 0 && withPrefix("github-oauth.")(words) < 0 {
		return -1
	}
	return len(words) - 1
}
