// Package backup writes the data that Hearth cannot recreate to one zip file, and restores it.
//
// [Write] saves the records as they are at one moment, with the settings, the layout and the journals. Encryption keys
// go into the file only under a passphrase or the master password.
//
// [Restore] unpacks into a staging folder, and changes nothing until the whole backup has been read. It then moves the
// present data aside, and puts the staged data in its place. Each step of that swap can be repeated, so [Recover] can
// finish it at the next start if the process is killed.
package backup
