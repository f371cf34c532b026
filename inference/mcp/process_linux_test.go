package mcp

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// gone also counts a process that only waits for its parent.
func gone(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err != nil || strings.Contains(string(stat), ") Z ")
}

func TestCloseEndsAllThatAServerStarted(t *testing.T) {
	f := newFixture(t)
	odd := f.addOdd()
	f.returns("odd__spawn", "", "{}")
	f.Close()
	f.until("both are gone", func() bool { return gone(odd.Logged("start")[0]) && gone(odd.Logged("child")[0]) })
	f.fails(f.request("odd__echo", ""), "closing")
}

func TestAServerEndsWithAHearthThatIsKilled(t *testing.T) {
	const marker = "HEARTH_TEST_DIES"
	if os.Getenv(marker) != "" {
		f := newFixture(t)
		odd := f.addOdd()
		f.returns("odd__spawn", "", "{}")
		fmt.Println(odd.Logged("child")[0])
		self, err := os.FindProcess(os.Getpid())
		f.check(err)
		f.check(self.Kill())
	}
	cmd := exec.Command(os.Args[0], "-test.run", t.Name())
	cmd.Env = append(os.Environ(), marker+"=1", "TMPDIR="+t.TempDir())
	output, err := cmd.Output()
	child := strings.TrimSpace(string(output))
	if err == nil || child == "" || strings.Trim(child, "0123456789") != "" {
		t.Fatalf("%s: %v", output, err)
	}
	newFixture(t).until("the server's child is gone", func() bool { return gone(child) })
}
