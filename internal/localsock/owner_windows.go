package localsock

import "io/fs"

// On Windows each user has a temporary folder of their own.
func ours(fs.FileInfo) bool { return true }
