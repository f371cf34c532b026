package ssh

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/sshconfig"
)

// withMaster starts OpenSSH as a control master, and returns the settings that share its connection.
func withMaster(t *testing.T, server *sshd.Server) sshconfig.Settings {
	s := settings(t, server)
	s.ControlSocket = server.Dir + "/master"
	master := exec.Command("ssh", "-F", server.ConfigFile, "-MN", "-S", s.ControlSocket, server.Alias)
	check(t, master.Start())
	t.Cleanup(func() {
		_ = master.Process.Kill()
		_ = master.Wait()
	})
	eventually(t, "the master listens", func() bool {
		_, err := os.Stat(s.ControlSocket)
		return err == nil
	})
	return s
}

func TestAMasterCarriesCommandsFilesAndTerminals(t *testing.T) {
	server := sshd.Start(t, sshd.Options{})
	conn := open(t, withMaster(t, server), nil)

	s := must(conn.Exec(t.Context(), "wc -c; echo oops >&2; exit 255"))
	must(s.Write(make([]byte, 3<<20)))
	check(t, s.CloseWrite())
	out, complaint := must(io.ReadAll(s)), must(io.ReadAll(s.Stderr()))
	if status, err := s.Wait(); status != 255 || err != nil || string(out) != "3145728\n" || string(complaint) != "oops\n" {
		t.Errorf("status %d, %v, %q and %q", status, err, out, complaint)
	}

	write(t, server.Home+"/note", "hello")
	if info := must(must(conn.SFTP(t.Context())).Stat("note")); info.Size() != 5 {
		t.Errorf("the file has %d bytes", info.Size())
	}

	const script = `stty size; until [ "$(stty size)" = '30 100' ]; do sleep 0.05; done; echo "resized $TERM"`
	s = must(conn.Shell(t.Context(), Size{Cols: 80, Rows: 24}, nil, script))
	first := make([]byte, len("24 80"))
	must(io.ReadFull(s, first))
	check(t, s.Resize(Size{Cols: 100, Rows: 30}))
	wantText(t, string(first)+string(must(io.ReadAll(s))), "24 80", "resized xterm-256color\r\n")
	if n := strings.Count(server.Log(), "Accepted publickey"); n != 1 {
		t.Errorf("%d logins", n)
	}

	s = must(conn.Exec(t.Context(), "cat"))
	server.Proxy.Cut()
	_, err := s.Wait()
	wantError(t, err, ErrLost)
}

func TestAMasterThatIsFullOrGone(t *testing.T) {
	server := sshd.Start(t, sshd.Options{ServerConfig: []string{"MaxSessions 1"}})
	shared := withMaster(t, server)
	only := shared
	only.ControlOnly = true
	conn := open(t, only, nil)
	defer must(conn.Exec(t.Context(), "cat")).Close()
	_, err := conn.Exec(t.Context(), "true")
	wantError(t, err, ErrSessions)
	wantText(t, output(t, open(t, shared, nil), "echo beside"), "beside")

	shared.ControlSocket += "-gone"
	wantText(t, output(t, open(t, shared, nil), "echo alone"), "alone")
	only.ControlSocket = shared.ControlSocket
	_, err = try(t, only, nil)
	wantError(t, err, ErrUnreachable, "does not share")
}
