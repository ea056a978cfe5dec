package advice_test

import (
	"testing"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/settings"
)

func TestRespellingOnWindows(t *testing.T) {
	host := settings.InMemory(map[string]string{
		"/c/shop/.claude/settings.local.json": permissions("allow Bash(npm test *)", "deny Read(.env)"),
		"/c/Program Files/Git/bin/bash.exe":   "",
	}, `C:\shop`, map[string]string{"USERPROFILE": `C:\Users\me`}).As("windows")
	p, err := settings.Load(host, settings.Query{Question: rules.Question{Mode: rules.Manual}})
	if err != nil {
		t.Fatal(err)
	}
	for call, want := range map[string]string{
		`npm test 2>nul`:               `npm test 2>/dev/null`,
		`cat "C:\\shop\\a b.txt"`:      `cat "C:/shop/a b.txt"`,
		`cd /c/shop/src && cat a.go`:   `cd "C:/shop/src" && cat a.go`,
		`cd "/c/shop" && git status`:   `git status`,
		`cat 'C:\\shop\\.env' 2>&1`:    "",
		`cat "C:\\data\\a.txt" 2> NUL`: "",
	} {
		var got string
		if fix, ok := advice.Respelling(p, decide(t, p, call)); ok {
			got = fix.Calls[0].Argument
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}
