package typedssh

import "errors"

// Install fails on Windows, whose OpenSSH has no control master.
func Install(dir, program string) error { return errors.ErrUnsupported }

// Run is never reached on Windows, where nothing installs the link.
func Run(argv []string) int { return 255 }
