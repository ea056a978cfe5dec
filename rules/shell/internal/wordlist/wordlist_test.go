package wordlist_test

import (
	"testing"

	"gatewalk/rules/shell/internal/wordlist"
)

func TestHasOnlyWholeWords(t *testing.T) {
	for word, want := range map[string]bool{
		"rmdir": true, "rm": true, "cp": true, "dir": false, "r": false, "rm cp": false, "": false,
	} {
		if got := wordlist.Has("rmdir rm cp", word); got != want {
			t.Errorf("%q: got %t", word, got)
		}
	}
}
