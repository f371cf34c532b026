package runner

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestDialHelper is the program that the sandboxed command runs.
func TestDialHelper(t *testing.T) {
	network, address, isHelper := strings.Cut(os.Getenv("DIAL"), " ")
	if !isHelper {
		return
	}
	conn, err := net.Dial(network, address)
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
}

func TestSandboxDeniesWhatNoRuleNeeds(t *testing.T) {
	dial := func(address net.Addr) string {
		return fmt.Sprintf("DIAL='%s %s' %s -test.run=TestDialHelper", address.Network(), address, Quote(os.Args[0]))
	}
	listen := func(network, address string) string {
		listener, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		return dial(listener.Addr())
	}
	datagrams, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer datagrams.Close()
	other := exec.CommandContext(t.Context(), "sleep", "300")
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	needs := map[string]Access{
		listen("tcp", "127.0.0.1:0"):                            Network,
		dial(datagrams.LocalAddr()):                             Network,
		listen("unix", filepath.Join(t.TempDir(), "s")):         Sockets,
		listen("unix", fmt.Sprint("@hearth-test", os.Getpid())): Sockets,
		fmt.Sprint("kill -CONT ", other.Process.Pid):            Signals,
	}
	realABI := landlockABI
	defer func() { landlockABI = realABI }()
	newest, err := realABI()
	if err != nil {
		t.Fatal(err)
	}
	for _, abi := range []int{newest, min(newest, abiScopes), 1} {
		landlockABI = func() (int, error) { return abi, nil }
		run := func(line string, access Access) (string, int) {
			var output strings.Builder
			status, err := Local{}.Run(t.Context(), Command{Line: line, Dir: "/", Sandboxed: true, Access: access}, &output)
			if err != nil {
				t.Fatal(err)
			}
			return output.String(), status
		}
		for line, access := range needs {
			if output, status := run(line, (Network|Sockets|Signals)&^access); status == 0 {
				t.Errorf("Landlock %d let %s pass: %s", abi, line, output)
			}
			if output, status := run(line, access); status != 0 {
				t.Errorf("Landlock %d denied %s: %s", abi, line, output)
			}
		}
		if output, _ := run("timeout 0.1 sleep 300; echo $?", 0); output != "124\n" {
			t.Errorf("under Landlock %d, timeout gave %q", abi, output)
		}
	}
}

func TestReadingCommandsLoadNothingFromTheirFolder(t *testing.T) {
	t.Setenv("PYTHONPATH", ":/a:lib")
	t.Setenv("LD_LIBRARY_PATH", ".")
	for sandboxed, want := range map[bool]string{true: "/a unset\n", false: ":/a:lib .\n"} {
		var output strings.Builder
		command := Command{Line: "echo $PYTHONPATH ${LD_LIBRARY_PATH-unset}", Dir: t.TempDir(), Sandboxed: sandboxed}
		if _, err := (Local{}).Run(t.Context(), command, &output); err != nil || output.String() != want {
			t.Errorf("%q, %v", &output, err)
		}
	}
}
