package runner

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestSandboxOnlyReads(t *testing.T) {
	if _, err := Sandbox(); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	run(t, Local{}, dir, "echo text > f; mkdir d")
	sandboxed := func(line string) (string, int) {
		var out strings.Builder
		status, err := Local{}.Run(t.Context(), Command{Line: line, Dir: dir, Sandboxed: true}, &out)
		if err != nil {
			t.Fatal(err)
		}
		return out.String(), status
	}
	const look = "ls -lAR --full-time; cat f"
	before, _ := run(t, Local{}, dir, look)
	for _, line := range []string{
		"echo x >> f", ": > f", "touch new", "touch f", "touch -d 2001-01-01 f",
		"mkdir e", "rmdir d", "rm f", "mv f g", "ln f g", "ln -s f g",
		"mkfifo p", "truncate -s 0 f", "chmod 600 f", `chown "$(id -u)" f`, "sed -i s/t/x/ f", `ln f "$TMPDIR/f"`, `mv f "$TMPDIR"`,
	} {
		if output, status := sandboxed(line); status == 0 || status == 127 {
			t.Errorf("%s: %d, %q", line, status, output)
		}
	}
	if after, _ := sandboxed(look); after != before {
		t.Errorf("it was\n%s\nand is\n%s", before, after)
	}
	output, _ := sandboxed(`cat f >/dev/null && seq 100000 | sort -rn -S 1K | sed -n 1p >/dev/stdout; echo "$TMPDIR"`)
	first, scratch, _ := strings.Cut(strings.TrimSpace(output), "\n")
	if _, err := os.Stat(scratch); first != "100000" || err == nil {
		t.Errorf("%q, %v", output, err)
	}
	for range 50 { // on whichever thread
		if err := os.WriteFile(filepath.Join(dir, "f"), nil, 0o600); err != nil {
			t.Fatalf("the limits reached Hearth itself: %v", err)
		}
		sandboxed("true")
	}
}

func TestCommandEndsWhenHearthIsKilled(t *testing.T) {
	const line = `sleep 0.1; trap "" TERM; timeout 300 sh -c 'trap "" TERM; echo $$ $PPID $0; exec sleep 300' $$; echo late`
	if os.Getenv("BE_HEARTH") != "" {
		_, err := Local{}.Run(t.Context(), Command{Line: line, Dir: "/", Sandboxed: true}, os.Stdout)
		t.Fatal("it ended by itself: ", err)
	}
	hearth := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	hearth.Env = append(os.Environ(), "BE_HEARTH=1", "TMPDIR="+t.TempDir())
	output, err := hearth.StdoutPipe()
	if err != nil || hearth.Start() != nil {
		t.Fatal("it did not start")
	}
	pids, _ := bufio.NewReader(output).ReadString('\n')
	if err := hearth.Process.Kill(); err != nil || hearth.Wait() == nil || len(strings.Fields(pids)) != 3 {
		t.Fatalf("%q, %v", pids, err)
	}
	awaitEnd(t, strings.Fields(pids))
}
