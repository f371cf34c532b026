package filepanel

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/files"
	"hearth/sessions/ssh"
	"hearth/sessions/sshconfig"
)

// hostWindow shows an empty folder of a real server.
func hostWindow(t *testing.T) (w *window, server *sshd.Server, dir string) {
	server, dir = sshd.Start(t, sshd.Options{}), t.TempDir()
	config, err := sshconfig.Load(server.ConfigFile)
	check(t, err)
	settings, err := config.Resolve(t.Context(), server.Alias, sshconfig.Overrides{})
	check(t, err)
	var pool ssh.Pool
	return newWindow(t, Source{Name: "box", Dir: dir, Open: func(ctx context.Context) (files.FS, func(), error) {
		conn, err := pool.Connect(ctx, settings, nil)
		if err != nil {
			return nil, nil, err
		}
		t.Cleanup(conn.Release)
		fsys, err := files.Remote(ctx, conn)
		return fsys, func() {}, err
	}}), server, dir
}

func (w *window) pickToUpload(name string) {
	w.Helper()
	w.ctrl("U")
	w.ctrl("L")
	w.typeText("~/" + name)
	w.press(key.NameReturn)
	w.ctrl(key.NameReturn)
	w.until("the upload", func() bool { return len(w.jobs) > 0 && !w.ui.HasPopup() || w.Transferring() })
}

func TestUploadAsksAndDownloadPrefersDownloads(t *testing.T) {
	w, _, dir := hostWindow(t)
	fill(t, w.home, "a.txt")
	fill(t, dir, "a.txt")
	w.pickToUpload("a.txt")
	w.see("a.txt already exists")
	w.press(key.NameReturn)
	w.see("Skipped")
	holds(t, dir+"/a.txt", dir+"/a.txt")
	w.pickToUpload("a.txt")
	w.see("a.txt already exists")
	w.click("Keep both", pointer.ButtonPrimary)
	w.lists(">a (2).txt a.txt")
	holds(t, dir+"/a (2).txt", w.home+"/a.txt")

	for _, folder := range []string{"", "/Downloads"} {
		check(t, os.MkdirAll(w.home+folder, 0o700))
		w.downloadDir = ""
		w.press(key.NameReturn)
		w.ctrl(key.NameReturn)
		w.see("to " + w.home + folder + "/a (2).txt")
		holds(t, w.home+folder+"/a (2).txt", w.home+"/a.txt")
	}
}

func large(t *testing.T, name string, size int64) {
	check(t, os.WriteFile(name, nil, 0o600))
	check(t, os.Truncate(name, size))
}

func unfinished(dir string) int {
	names, _ := filepath.Glob(dir + "/.hearth-*")
	return len(names)
}

func TestABrokenUploadWaitsAndGoesOn(t *testing.T) {
	w, server, dir := hostWindow(t)
	large(t, w.home+"/big", 8<<20)
	server.Proxy.Refuse(true)
	server.Proxy.CutAfter(3 << 20)
	w.pickToUpload("big")
	w.see("The connection was lost")
	server.Proxy.Refuse(false)
	w.see("Uploaded 8.4 MB")
	w.lists(">big")
	if unfinished(dir) > 0 {
		t.Error("a draft is left")
	}
}

func TestCancelAndCloseLeaveNothing(t *testing.T) {
	w, server, dir := hostWindow(t)
	large(t, w.home+"/big", 1<<30)
	server.Proxy.Delay(20 * time.Millisecond)
	for _, end := range []func(){
		func() { w.click("Cancel", pointer.ButtonPrimary); w.see("Cancelled") },
		func() { <-w.Close() },
	} {
		w.pickToUpload("big")
		w.until("some progress", func() bool { return w.Transferring() && w.jobs[0].meter.Progress().Bytes > 0 })
		end()
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	}
}

func TestAnUnseenEndIsToasted(t *testing.T) {
	w, server, _ := hostWindow(t)
	fill(t, w.home, "site/a", "site/b")
	server.Proxy.Freeze(true)
	w.start(task{kind: uploading, source: w.source, from: []string{w.home + "/site"}, into: w.source.Dir})
	w.hidden = true
	w.frame()
	server.Proxy.Freeze(false)
	w.see("site: Uploaded 2 files")
	w.hidden = false
	w.lists(">site")
}
