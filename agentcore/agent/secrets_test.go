package agent_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore/event"
	"hearth/internal/ask"
	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/sshd"
	"hearth/store/config"
)

func (tr *trial) neverSent(secrets ...string) {
	tr.Helper()
	sent, err := json.Marshal(tr.server.Requests())
	tr.check(err)
	for _, secret := range secrets {
		if strings.Contains(string(sent), secret) {
			tr.Errorf("%s was sent", secret)
		}
	}
}

func TestKnownSecretsAreNeitherSentNorStored(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	tr := newTrial(t, runs("cat notes", "cat wide"), done)
	tr.check(os.WriteFile(filepath.Join(home, ".pgpass"), []byte("db:5432:app:app:walnut-Tr33\n"), 0o600))
	vaultCtx, _ := answers.With(t.Context(), ask.Answer{Text: "master"})
	tr.check(tr.core.Vault.Put(vaultCtx, "other", "fern9Gully"))
	settings := config.Default()
	settings.Privacy.MaskPattern = `CUST-\d+`
	tr.core.Apply(settings)
	tr.write(".env", "MAIL_PASSWORD=otter!Dam77\nDB_PASSWORD=postgres\n")
	tr.write("notes", "postgres has walnut-Tr33, fern9Gully and otter%21Dam77 for CUST-42\n")
	tr.write("wide", "\xff\xfe"+strings.Join(strings.Split("API_TOKEN=heron55nest\r\n", ""), "\x00")+"\x00")

	tr.expect(event.Done, 2)
	tr.told(1, "postgres has ***, *** and *** for ***", "API_TOKEN=***")
	tr.neverStored("walnut-Tr33", "fern9Gully", "Dam77", "CUST-42", "heron55nest")
}

func TestASecretIsMaskedInWhatCameBeforeIt(t *testing.T) {
	tr := newTrial(t, runs("cut -d= -f2 conf"), runs("cat conf"), done)
	tr.write("conf", "DB_PASSWORD=otter4Dam77\n")
	run := tr.stored(tr.expect(event.Done, 3))
	last, err := json.Marshal([]any{tr.server.Requests()[2], run})
	if err != nil || strings.Contains(string(last), "otter4Dam77") {
		t.Errorf("%s, %v", last, err)
	}
}

func TestAHostsSecretFilesAreKnown(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	tr := newTrial(t, runs("cat notes"), done)
	server := tr.onHost(sshd.SudoWithPassword)
	netrc := "machine db login app password walnut-Tr33\n"
	tr.check(os.WriteFile(filepath.Join(server.Home, ".netrc"), []byte(netrc), 0o644))
	tr.write(".env", "MAILER=q7Zt2Lw9Xc4Vb8Nm\n")
	tr.write("notes", "try walnut-Tr33 or q7Zt2Lw9Xc4Vb8Nm\n")
	tr.expect(event.Done, 2)
	tr.told(1, "try *** or ***")
	tr.neverSent("walnut-Tr33")
	tr.neverStored("walnut-Tr33", "q7Zt2Lw9Xc4Vb8Nm")
}
