package knowledge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/knowledge/internal/chunk"
)

func TestScriptsThatJoinTheirWords(t *testing.T) {
	d := newFixture(t)
	cases := []struct{ name, text, query string }{
		{"korean", "데이터베이스는 매일 새벽에 백업됩니다.", "데이터베이스 백업"},
		{"korean-short", "키를 교체하세요.", "키"},
		{"korean-mixed", "nginx를 재시작합니다.", "nginx 재시작"},
		{"japanese", "サーバーのパスワードは毎月変わります。", "ﾊﾟｽﾜｰﾄﾞ"},
		{"chinese", "证书在到期前自动续签。", "证书续签"},
		{"thai", "ฐานข้อมูลจะถูกสำรองทุกคืน", "สำรองฐานข้อมูล"},
		{"lao", "ຖານຂໍ້ມູນຖືກສຳຮອງທຸກຄືນ", "ຖານຂໍ້ມູນ"},
		{"khmer", "មូលដ្ឋានទិន្នន័យត្រូវបានបម្រុងទុក", "ទិន្នន័យ"},
		{"burmese", "ဒေတာဘေ့စ်ကိုညတိုင်းအရန်သိမ်းသည်", "အရန်သိမ်း"},
		{"tibetan", "གཞི་གྲངས་མཛོད་གྲབས་ཉར", "གྲབས་ཉར"},
		{"tamil", "தரவுத்தளத்தை தினமும் சேமிக்கவும்", "தரவுத்தளம்"},
		{"arabic", "تُنسخ قاعدة البَيَانَات والملفات كل ليلة", "بيانات ملفات"},
		{"hebrew", "הגיבוי רץ בשרת בכל לילה", "גיבוי שרת"},
	}
	for _, c := range cases {
		d.write(c.name, c.text)
	}
	d.sync()
	must(t, d.Assign(t.Context(), "docs", []inference.Use{inference.ForText}))
	for _, c := range cases {
		if got := d.retrieve(inference.ForText, c.query, 4000); len(got) != 1 || got[0] != c.name {
			t.Errorf("%q retrieves %v, want %s", c.query, got, c.name)
		}
	}
}

func TestAStoreOfAnEarlierVersionIsSearchedWholeAndThenReadAgain(t *testing.T) {
	d := newFixture(t)
	d.write("a.md", "데이터베이스는 매일 새벽에 백업됩니다.")
	d.write("b.ipynb", `{"cells": [{"cell_type": "code", "source": "plot(load)"}]}`)
	d.sync()

	id := fileID("docs", filepath.Join(d.root, "b.ipynb"))
	old, err := files.Get(d.records, id)
	must(t, err)
	old.Revision = 0
	must(t, d.records.Batch(files.Put(id, old), chunks.Put(id, []chunk.Chunk{{Line: 1, Text: "raw cell_type"}})))
	headers, _ := filepath.Glob(filepath.Join(d.folder("docs"), "*", "header"))
	header, err := os.ReadFile(headers[0])
	must(t, err)
	must(t, os.WriteFile(headers[0], []byte(strings.Replace(string(header), `"format":2`, `"format":1`, 1)), 0o600))

	d.finds("백업", "a.md")
	d.finds("raw", "b.ipynb")
	if result := d.sync(); result.Changed != 1 {
		t.Errorf("the sync changed %d files, want only the notebook", result.Changed)
	}
	d.finds("raw", "")
	d.finds("plot", "b.ipynb")
}

func TestCluesNeverReachAnEmbeddingModelElsewhere(t *testing.T) {
	d := newFixture(t)
	server := d.mockModel("cloud", false)
	d.write("a.md", "Restart billing.")
	d.sync()
	must(t, d.Assign(t.Context(), "docs", []inference.Use{inference.ForText}))
	server.Take()
	found, err := d.Retrieve(t.Context(), Query{Use: inference.ForText, Text: "why?", Clues: []string{"billing"}, Tokens: 4000})
	if sent := strings.Join(server.Take(), "\n"); err != nil || len(found) != 1 || strings.Contains(sent, "billing") {
		t.Errorf("found %v, %v; the embedder got %q", found, err, sent)
	}
}
