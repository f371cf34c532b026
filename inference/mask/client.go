package mask

import (
	"slices"
	"strings"
	"sync"
)

// client says how a program takes a password on its command line. Options with a telling name,
// such as --password, need no entry.
type client struct {
	// names are those of the programs, or of subcommands.
	names string
	// options are the letters of short options whose value is a secret. With glued, it stands right after the letter.
	options string
	glued   bool
	// logins are the letters whose value is a user and a password, with separator between them.
	logins, separator string
	// operand, if set, finds the secret among the words of the command.
	operand func(words []string) int
}

//nolint:misspell // Mosquitto is a program.
var clientTable = []client{
	{names: "mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlpump mysqlbinlog mysqlslap mysqlsh mysql_upgrade " +
		"mariadb mariadb-dump mariadb-admin mariadb-check 7z 7za 7zz rar unrar", options: "p", glued: true},
	{names: "sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop cqlsh cypher-shell mycli " +
		"rabbitmqadmin useradd usermod rdesktop ncftp ncftpget ncftpput ncftpls couchbase-cli beeline amtool govc racadm certutil doveadm", options: "p"},
	{names: "sqlcmd bcp osql isql tsql mssql-cli ipmitool mosquitto_pub mosquitto_sub mosquitto_rr zip unzip", options: "P"},
	{names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldapmodrdn security", options: "w"},
	{names: "ldappasswd", options: "wsa"},
	{names: "slappasswd", options: "s"},
	{names: "smbpasswd", options: "w"},
	{names: "k3s rke2", options: "t"},
	{names: "pk12util", options: "WK"},
	{names: "redis-cli valkey-cli keydb-cli redis-benchmark", options: "a"},
	{names: "snmpwalk snmpget snmpset snmpbulkwalk snmpbulkget snmpgetnext snmptable snmptrap snmpstatus", options: "cAX"},
	{names: "ssh-keygen", options: "NP"},
	{names: "openssl", options: "kK", operand: lastAfter("passwd")},
	{names: "curl", logins: "uU", separator: ":"},
	{names: "http https xh", logins: "a", separator: ":"},
	{names: "ab", logins: "AP", separator: ":"},
	{names: "lftp", logins: "u", separator: ","},
	{names: "smbclient rpcclient smbcacls smbget samba-tool winexe", logins: "U", separator: "%"},
	{names: "wbinfo", logins: "a", separator: "%"},
	{names: "net", logins: "U", separator: "%", operand: windowsUser},
	{names: "htpasswd mosquitto_passwd", operand: batchPassword},
	{names: "add_user change_password authenticate_user wpa_passphrase", operand: nth(1)},
	{names: "reset-admin-password convertto-securestring", operand: firstOperand},
	{names: "vault", operand: lastAfter("login", "unseal")},
	{names: "mc", operand: minioAlias},
	{names: "signtool", operand: nextAfter("/p")},
	{names: "schtasks", operand: nextAfter("/rp")},
	{names: "com2sec com2sec6", operand: nth(2)},
	{names: "trapsink trap2sink informsink incominguser outgoinguser", operand: nth(1)},
	{names: "mkpasswd", operand: nth(2)},
	{names: "sudo", operand: hereString},
	{names: "radtest", operand: nth(1)},
	{names: "sqlplus expdp impdp rman sqlldr", separator: "/", operand: firstOperand},
	{names: "chpasswd", separator: ":", operand: lastAfter("<<<")},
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

// lastAfter finds the last word, if one of the subcommands stands before it.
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

// hereString finds it in sudo -S COMMAND <<< PASSWORD.
func hereString(words []string) int {
	if len(words) == 0 || words[0] != "-S" {
		return -1
	}
	return nextAfter("<<<")(words)
}

// batchPassword finds the last word of htpasswd -b FILE USER PASSWORD.
func batchPassword(words []string) int {
	if slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "-") && strings.Contains(w, "b") }) &&
		len(words) >= 3 {
		return len(words) - 1
	}
	return -1
}

// windowsUser finds it in net user NAME PASSWORD and in net use SHARE /user:NAME PASSWORD.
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

// minioAlias finds it in mc alias set NAME URL ACCESS SECRET.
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
