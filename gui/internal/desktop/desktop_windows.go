package desktop

import (
	"errors"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/windows"
)

const opener = "Windows"

// CheckDisplay says what to do if there is no display to open a window on.
func CheckDisplay() error { return nil }

// documents are the file types that are safe to open. Opening many other types runs them, so those are only shown in their folder.
var documents = strings.Fields(".txt .log .md .json .yaml .yml .toml .pdf .docx .odt .ods .odp .epub .html .png .jpg .jpeg .gif .svg")

func open(link string) error {
	u, err := url.Parse(link)
	if err != nil {
		return err
	}
	if u.Scheme != "file" {
		return shellOpen(strings.ReplaceAll(link, `"`, "%22"), "")
	}
	// Refuse network paths: opening one would send the user's credentials to that machine.
	path := filepath.Clean(strings.TrimPrefix(u.Path, "/"))
	if !filepath.IsAbs(path) || len(filepath.VolumeName(path)) != len("C:") || strings.ContainsAny(path[2:], `":`) {
		return errors.New("it is not a file on a drive of this computer")
	}
	if slices.Contains(documents, strings.ToLower(filepath.Ext(path))) {
		return shellOpen(path, "")
	}
	system, err := windows.GetWindowsDirectory()
	if err != nil {
		return err
	}
	return shellOpen(filepath.Join(system, "explorer.exe"), `/select,"`+path+`"`)
}

func shellOpen(target, arguments string) error {
	file, err := windows.UTF16PtrFromString(target)
	args, argsErr := windows.UTF16PtrFromString(arguments)
	if err := errors.Join(err, argsErr); err != nil {
		return err
	}
	runtime.LockOSThread() // the shell's handlers need COM on this thread
	defer runtime.UnlockOSThread()
	if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE) == nil {
		defer windows.CoUninitialize()
	}
	return windows.ShellExecute(0, nil, file, args, nil, windows.SW_SHOWNORMAL)
}
