package mask

import "testing"

func TestMarked(t *testing.T) {
	for text, want := range map[string]bool{
		`echo "*** done ***"`: false, "# ********\nls": false, `echo "***Done***"`: false, `printf '\n*** %s\n' "$1"`: false,
		"# *** setup": false, "": false,
		`PASSWORD="***"`: true, "ls\nmysql -p*** shop": true, "gh ghp_***": true, "git clone https://bob:***@example.com/x": true,
		`curl -H "Authorization: Bearer ***"`: true, `echo "*** go ***"; sshpass -p *** ssh x`: true, "***\npassword: ***": true,
	} {
		if HasPlaceholder(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
