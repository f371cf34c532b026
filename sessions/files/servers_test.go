package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"hearth/internal/replace"
	"hearth/internal/testkit/sshd"
)

const sftpServer = "Subsystem sftp /usr/bin/env PATH=/usr/lib/openssh:/usr/libexec/openssh:/usr/lib/ssh:/usr/libexec sftp-server "

// oddServers are those that scp can use, or could before it spoke SFTP.
func oddServers() map[string]sshd.Options {
	servers := map[string]sshd.Options{
		"no SFTP":             {NoSFTP: true},
		"no SFTP and BusyBox": {NoSFTP: true, Shell: "busybox"},
		"a noisy start-up":    {Shell: "zsh"},
		"noisy without SFTP":  {Shell: "zsh", NoSFTP: true},
	}
	for _, refused := range []string{"setstat,fsetstat", "rename,posix-rename", "remove", "fstat,fsync,statvfs,readlink"} {
		servers["refuses "+refused] = sshd.Options{NoSFTP: true, ServerConfig: []string{sftpServer + "-P " + refused}}
		servers["no shell, refuses "+refused] = sshd.Options{ServerConfig: []string{"ForceCommand internal-sftp -P " + refused}}
	}
	return servers
}

func TestCopiesAndEditsOnOddServers(t *testing.T) {
	for name, options := range oddServers() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := sshd.Start(t, options)
			write(t, server.Home+"/.zshenv", "echo welcome; printf 'no line end'\n")
			host, conn := connect(t, server)
			here, there, back := t.TempDir(), t.TempDir(), t.TempDir()
			write(t, here+"/tree/large", noise(700_000))
			write(t, here+"/tree/-it's $(odd)\n/secret", "a longer, old text")
			write(t, here+"/tree/empty", "")
			check(t, os.Chmod(here+"/tree/-it's $(odd)\n/secret", 0o600))
			for _, r := range []route{
				{from: Local(), to: host, source: here, target: there},
				{from: host, to: Local(), source: there, target: back},
			} {
				for range 2 { // the second time, the files exist
					result, err := r.copy("tree", Replace).Run(t.Context())
					check(t, errors.Join(append(result.Problems, err)...))
				}
			}
			same(t, contents(t, back), contents(t, here))

			secret := there + "/tree/-it's $(odd)\n/secret"
			check(t, os.Symlink(secret, there+"/link"))
			check(t, conn.Runner().WriteFile(t.Context(), there+"/link", []byte("short"), replace.Expect("a longer, old text", false)))
			stale := replace.Expect("other", false)
			if err := conn.Runner().WriteFile(t.Context(), secret, nil, stale); !errors.Is(err, replace.ErrChanged) {
				t.Errorf("an edit of a changed file gave %v", err)
			}
			want := contents(t, here)
			want["link"], want[secret[len(there)+1:]] = "-> "+secret, "short"
			same(t, contents(t, there), want)
			if info, _ := os.Stat(secret); info.Mode() != 0o600 {
				t.Errorf("the private file has the mode %v", info.Mode())
			}
			if _, err := host.Stat(there + "/absent"); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("a missing file gave %v", err)
			}
		})
	}
}

func TestTheRestOfThePanelWithoutSFTP(t *testing.T) {
	t.Parallel()
	host, _ := connect(t, sshd.Start(t, sshd.Options{NoSFTP: true, Shell: "fish"}))
	r := route{from: Local(), to: host, source: t.TempDir(), target: t.TempDir()}
	for i := range 5 {
		write(t, fmt.Sprint(r.source, "/tree/sub/", i), "text")
	}
	check(t, errors.Join(os.Symlink("sub/1", r.source+"/tree/link"), os.Chmod(r.source+"/tree/sub/1", 0o751)))
	result, err := r.copy("tree", Replace).Run(t.Context())
	check(t, errors.Join(append(result.Problems, err)...))
	same(t, attributes(t, r.target), attributes(t, r.source))
	if err := host.Rename(r.target+"/tree/sub/1", r.target+"/tree/sub/2"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("renaming over a file gave %v", err)
	}
	check(t, host.Rename(r.target+"/tree", r.target+"/moved"))
	result, err = Delete(t.Context(), host, nil, r.target+"/moved")
	check(t, errors.Join(append(result.Problems, err)...))
	same(t, attributes(t, r.target), nil)
}
