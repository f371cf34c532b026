// Package config finds Hearth's folders, and reads, checks, watches and rewrites config.toml.
//
// [FindDirs] returns the folders. A [Source] is the file together with the overrides from the command line.
// [Source.Load] returns a [Config], which is a plain value, and [Source.Watch] loads a new one whenever the file is
// saved. [Source.Save] changes one setting, and keeps the user's comments and order.
//
// [Config.Settings] is the table of all settings, each with its help text and a [Value] that parses and checks it. The
// file, the command line and the settings screen all use this table.
package config
