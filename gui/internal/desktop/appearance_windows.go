package desktop

import (
	"context"

	"golang.org/x/sys/windows/registry"
)

// prefersLight reads the app mode, which is light unless it has been changed.
func prefersLight(context.Context) bool {
	const path = `Software\Microsoft\Windows\CurrentVersion\Themes\Personalize`
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return true
	}
	defer key.Close()
	light, _, err := key.GetIntegerValue("AppsUseLightTheme")
	return err != nil || light != 0
}
