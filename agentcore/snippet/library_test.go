package snippet

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"hearth/inference/mask"
	"hearth/store"
)

func library(t *testing.T, all ...Snippet) *Library {
	t.Helper()
	records := store.New(t.TempDir())
	t.Cleanup(func() { _ = records.Close() })
	l := New(records, func() (*mask.Masker, error) { return new(mask.Masker), nil })
	for _, s := range all {
		if _, err := l.Add(s); err != nil {
			t.Fatal(err)
		}
	}
	return l
}

func names(t *testing.T, l *Library, q Query) string {
	t.Helper()
	all, err := l.List(q)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, s := range all {
		names = append(names, s.Name)
	}
	return strings.Join(names, " ")
}

func TestNamesAreUniqueWithTheirExtension(t *testing.T) {
	l := library(t, Snippet{Name: "backup.sh", Text: "a"}, Snippet{Name: "Backup.SH", Text: "b"},
		Snippet{Name: "backup.py", Text: "c"}, Snippet{Name: "backup.sh", Text: "a"})
	if got := names(t, l, Query{}); got != "Backup-2.SH backup-3.sh backup.py backup.sh" {
		t.Errorf("names: %s", got)
	}
	if s, err := l.Find("BACKUP-2"); err != nil || s.Text != "b" || s.Language != "bash" {
		t.Errorf("without the extension: %+v, %v", s, err)
	}
	if _, err := l.Find("backup"); err == nil || !strings.Contains(err.Error(), "backup.py or backup.sh") {
		t.Errorf("an ambiguous name: %v", err)
	}
}

func TestSaveOverwritesNothingUnseen(t *testing.T) {
	l := library(t, Snippet{Name: "a", Text: "1"}, Snippet{Name: "b", Text: "2"})
	read, _ := l.Find("a")
	if _, err := l.Save(Snippet{Name: "B", Text: "3"}, read); !errors.Is(err, ErrExists) {
		t.Errorf("renaming onto another: %v", err)
	}
	now, err := l.Save(Snippet{Name: "a", Text: "4"}, read)
	if _, stale := l.Save(Snippet{Name: "a", Text: "5"}, read); err != nil || !errors.Is(stale, ErrChanged) {
		t.Errorf("two saves of one reading: %v, %v", err, stale)
	}
	if _, err := l.Save(Snippet{Name: "c", Text: "6"}, now); err != nil || names(t, l, Query{}) != "b c" {
		t.Errorf("renaming: %v, %s", err, names(t, l, Query{}))
	}
}

func TestSecretsAreRefused(t *testing.T) {
	l := library(t, Snippet{Name: "fine", Text: "read -rs PASSWORD\nmysql --password=\"$PASSWORD\"\nTOKEN=$(cat token)\nAPI_KEY=***\n"})
	for line, s := range map[int]Snippet{
		2: {Name: "a", Text: "ls\nDB_PASSWORD=hunter2x9\n"},
		0: {Name: "a", Text: "ls", Description: "password=hunter2x9"},
	} {
		_, err := l.Add(s)
		if secret, ok := errors.AsType[*SecretError](err); !ok || secret.Line != line || strings.Contains(err.Error(), "hunter") {
			t.Errorf("line %d: %v", line, err)
		}
	}
	if got := names(t, l, Query{}); got != "fine" {
		t.Errorf("stored: %s", got)
	}
}

func TestSearchAndCategories(t *testing.T) {
	l := library(t, Snippet{Name: "a.sh", Text: "systemctl restart NGINX", Category: "Web", System: "Ubuntu 24.04"},
		Snippet{Name: "nginx.ps1", Text: "restart", Category: "WEB", System: "windows", Tags: []string{"Ops, ops", "x"}},
		Snippet{Name: "top", Text: "# by me", Category: "script-header"})
	for q, want := range map[Query]string{
		{Words: "nginx Restart"}: "nginx.ps1 a.sh", {Words: "nginx absent"}: "", {Tag: "OPS"}: "nginx.ps1",
		{System: "linux"}: "a.sh top", {Category: Headers}: "top",
	} {
		if got := names(t, l, q); got != want {
			t.Errorf("%+v: %q, want %q", q, got, want)
		}
	}
	if all, _ := l.List(Query{}); !slices.Equal(Categories(all), []string{Headers, "Web"}) {
		t.Errorf("categories: %q", Categories(all))
	}
	if l.RenameCategory("script-header", "x") == nil || l.RenameCategory("", "x") == nil {
		t.Error("renamed the fixed category, or none")
	}
	if err := l.RenameCategory("web", "Servers"); err != nil || names(t, l, Query{Category: "servers"}) != "a.sh nginx.ps1" {
		t.Errorf("renaming: %v", err)
	}
}

func TestLanguagesAndNames(t *testing.T) {
	for _, c := range [][3]string{
		{"x", "#!/usr/bin/env -S python3 -u\n", "python"}, {"X.PS1", "", "powershell"},
		{"/a/Dockerfile", "", "dockerfile"}, {"x.sh", "#!/bin/zsh", "zsh"}, {"go", "", ""},
	} {
		if got := Detect(c[0], c[1]); got != c[2] {
			t.Errorf("Detect(%q, %q) = %q", c[0], c[1], got)
		}
	}
	for _, c := range [][3]string{
		{"#!/bin/sh\n# Rotate the logs of every site, and more", "shell", "rotate-the-logs-of-every-site.sh"},
		{"|", "ansible", "snippet.yml"},
		{"PASSWORD=hunter2x9 psql", "sh", "password-psql.sh"},
	} {
		if got := Name(c[0], c[1]); got != c[2] {
			t.Errorf("Name(%q) = %q", c[0], got)
		}
	}
}
