package target

import (
	"cmp"
	"slices"
	"strings"

	"hearth/agentcore/event"
)

func postgres(c *call) []event.Target {
	const name = "PostgreSQL server"
	database := c.flag("-d", "--dbname")
	if c.program != "pg_restore" && !strings.HasSuffix(c.program, "user") {
		database = cmp.Or(database, c.operand("-h -p -U -d -c -f -v -o -F -P -L -R -T -t -n -N -E -O -j -Z "+
			"--host --port --username --dbname --command --file --set --table --schema --format --owner"))
	}
	if strings.Contains(database, "://") {
		address := withoutLogin(database)
		if strings.Contains(address, ":///") {
			return target(name, cmp.Or(c.flag("-h", "--host"), c.env.Get("PGHOST")), "", address)
		}
		return target(name, address)
	}
	// The database may be given as settings, such as "host=db dbname=shop".
	settings := "[line]\ndbname=" + database
	if strings.Contains(database, "=") {
		settings = "[line]\n" + strings.Join(strings.Fields(database), "\n")
	}
	service, services := cmp.Or(iniValue(settings, "line", "service"), c.env.Get("PGSERVICE")), ""
	if service != "" {
		services = c.file(cmp.Or(c.env.Get("PGSERVICEFILE"), c.inHome(".pg_service.conf")))
	}
	value := func(key, variable string, flags ...string) string {
		return cmp.Or(iniValue(settings, "line", key), c.flag(flags...), iniValue(services, service, key), c.env.Get(variable))
	}
	host := value("host", "PGHOST", "-h", "--host")
	if host == "" && service == "" {
		host = "this machine"
	}
	return target(name, host, "service", service, "port", value("port", "PGPORT", "-p", "--port"),
		"database", value("dbname", "PGDATABASE"), "user", value("user", "PGUSER", "-U", "--username"))
}

func mysql(c *call) []event.Target {
	if login := c.flag("--login-path"); login != "" && c.flag("-h", "--host") == "" {
		return target("MySQL server", "", "login path", login)
	}
	options := ""
	if !c.has("--no-defaults") {
		options = c.file(cmp.Or(c.flag("--defaults-file"), c.inHome(".my.cnf")))
		options = c.file(c.flag("--defaults-extra-file")) + "\n" + options
	}
	value := func(key string, flags ...string) string {
		return cmp.Or(c.flag(flags...), iniValue(options, c.program, key), iniValue(options, "client", key))
	}
	database := value("database", "-D", "--database")
	if !strings.HasSuffix(c.program, "admin") {
		database = cmp.Or(c.operand("-h -P -u -D -e -S --host --port --user --database --execute --socket --password"), database)
	}
	return target("MySQL server", cmp.Or(value("host", "-h", "--host"), c.env.Get("MYSQL_HOST"), "this machine"),
		"port", cmp.Or(value("port", "-P", "--port"), c.env.Get("MYSQL_TCP_PORT")), "database", database,
		"user", value("user", "-u", "--user"))
}

// operand returns the first argument that is neither a flag nor the value of a valued flag. Such a flag may end a bundle, as in -Atc.
func (c *call) operand(valued string) string {
	flags := strings.Fields(valued)
	for i := 0; i < len(c.args); i++ {
		arg := c.args[i]
		if !strings.HasPrefix(arg, "-") {
			return arg
		}
		isBundle := len(arg) > 2 && strings.Trim(arg[1:len(arg)-1], "AtqXxaeswBNv") == ""
		isSwitch := c.program == "psql" && (arg == "-t" || isBundle && strings.HasSuffix(arg, "t"))
		if !isSwitch && (slices.Contains(flags, arg) || isBundle && slices.Contains(flags, "-"+arg[len(arg)-1:])) {
			i++
		}
	}
	return ""
}
