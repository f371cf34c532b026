package profile

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"hearth/inference"
	_ "hearth/internal/testkit/seeded"
)

func local(name string) Profile {
	p := served(name)
	p.Trusted = true
	return p
}

func TestARemovedLocalProfileLeavesItsRolesVacant(t *testing.T) {
	r := registryOf(t, t.TempDir(), local("own"), served("cloud"))
	succeed(t, r.Remove("own"))
	succeed(t, r.Add(served("own")))
	if p, err := r.Choose("", "", inference.ForAgent); !errors.Is(err, ErrVacant) {
		t.Fatalf("got %q, %v", p.Name, err)
	}
	succeed(t, r.Add(local("new")))
	if p, err := r.Choose("", "", inference.ForAgent); p.Name != "new" {
		t.Fatalf("got %q, %v", p.Name, err)
	}
	succeed(t, r.SetDefault("cloud"))
	if p, err := r.Choose("", "", inference.ForAgent); p.Name != "cloud" {
		t.Fatalf("got %q, %v", p.Name, err)
	}
}

func TestAddingRenamingAndRemovingNeverMoveWorkToACloud(t *testing.T) {
	uses := []inference.Use{inference.ForText, inference.ForCoding, inference.ForAgent, inference.ForJournal, inference.ForSecurity}
	names := rapid.SampledFrom([]string{"a", "b", "c", "d"})
	r := registryOf(t, t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			stays := map[inference.Use]bool{}
			for _, use := range uses {
				p, err := r.Choose("", "", use)
				stays[use] = err == nil && !p.Masked() || errors.Is(err, ErrVacant)
			}
			// A name that is taken or missing is refused, which changes nothing.
			switch name := names.Draw(t, "name"); rapid.IntRange(0, 5).Draw(t, "change") {
			case 0:
				_ = r.Add(local(name))
			case 1:
				_ = r.Add(served(name))
			case 2:
				_ = r.Remove(name)
			case 3:
				p, _ := r.Find(name)
				p.Name = names.Draw(t, "new name")
				_ = r.Update(name, p)
			case 4:
				_ = r.SetDefault(name)
				continue
			default:
				_ = r.SetRole(rapid.SampledFrom(uses).Draw(t, "role"), name)
				continue
			}
			for _, use := range uses {
				if p, err := r.Choose("", "", use); stays[use] && err == nil && p.Masked() {
					t.Fatalf("the role %s went to the cloud %s", use, p.Name)
				}
			}
		}
	})
}
