package powershell

// cmdlet is one that only reads, in versions 5.1 and 7, whatever its positional arguments are.
type cmdlet struct {
	name, aliases string
	parameters    string // full names only, since an abbreviation could match another parameter
	filters       bool   // it may follow a pipe
	paths         bool   // an argument may be a path
	contents      bool
}

const pathParameters = "Path LiteralPath Filter Include Exclude Force "

var cmdlets = []cmdlet{
	{name: "Get-ChildItem", aliases: "gci dir ls", parameters: pathParameters + "Recurse Depth Name File Directory Hidden", paths: true},
	{name: "Get-Item", aliases: "gi", parameters: pathParameters, paths: true},
	{
		name:       "Get-Content",
		aliases:    "gc cat type",
		parameters: pathParameters + "TotalCount Head First Tail Last Raw Encoding",
		paths:      true,
		contents:   true,
	},
	{name: "Get-FileHash", parameters: "Path LiteralPath Algorithm", paths: true},
	{name: "Test-Path", parameters: "Path LiteralPath PathType", paths: true},
	{name: "Resolve-Path", parameters: "Path LiteralPath Relative", paths: true},
	{name: "Get-Location", aliases: "gl pwd"},
	{name: "Get-Date", parameters: "Format"},
	{name: "Get-Process", aliases: "gps ps", parameters: "Name Id"},
	{name: "Get-Service", aliases: "gsv", parameters: "Name DisplayName"},
	{name: "Get-PSDrive", parameters: "Name PSProvider"},
	{name: "Get-ComputerInfo", parameters: "Property"},
	{name: "Get-NetTCPConnection", parameters: "State LocalPort RemotePort OwningProcess"},
	{name: "Get-NetIPAddress", parameters: "AddressFamily"},
	{name: "Get-WinEvent", parameters: "LogName ProviderName MaxEvents Oldest"},

	{
		name:       "Select-String",
		aliases:    "sls",
		parameters: "Pattern Path LiteralPath SimpleMatch CaseSensitive NotMatch List Context AllMatches",
		filters:    true,
		paths:      true,
		contents:   true,
	},
	{name: "Select-Object", aliases: "select", parameters: "Property ExpandProperty First Last Skip Unique", filters: true},
	{name: "Sort-Object", aliases: "sort", parameters: "Property Descending Unique", filters: true},
	{name: "Where-Object", aliases: "where", parameters: "Property Value eq ne gt ge lt le like notlike match notmatch", filters: true},
	{name: "Group-Object", aliases: "group", parameters: "Property NoElement", filters: true},
	{name: "Measure-Object", aliases: "measure", parameters: "Property Sum Average Minimum Maximum Line Word Character", filters: true},
	{name: "Format-Table", aliases: "ft", parameters: "Property AutoSize Wrap HideTableHeaders", filters: true},
	{name: "Format-List", aliases: "fl", parameters: "Property", filters: true},
}

func find(name string) (cmdlet, bool) {
	for _, c := range cmdlets {
		if hasFold(c.name+" "+c.aliases, name) {
			return c, true
		}
	}
	return cmdlet{}, false
}
