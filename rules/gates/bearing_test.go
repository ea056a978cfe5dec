package gates_test

import (
	"testing"

	"gatewalk/rules"
	"gatewalk/rules/gates"
)

func TestWhichRulesBearOnACall(t *testing.T) {
	for _, c := range []struct {
		call, rule string
		bears      bool
	}{
		{"git status", "Bash(git *)", true},
		{"git status", "Bash(gi*)", true},
		{"git status", "Bash(* --force)", true},
		{"git status", "Bash(git push *)", false},
		{"git status", "Bash(npm test)", false},
		{`sudo g"it"   pu\sh`, "Bash(git push *)", true},
		{`Bash({"command": "make", "run_in_background": true})`, "Bash(run_in_background:true)", true},
		{"PowerShell(ls)", "Bash(npm test)", true},
		{"Read(a)", "Bash(npm test)", false},
		{"Read(a)", "Bash(*)", true},

		{"make", "Read(.env)", false},
		{"make", "Read", true},
		{"cat a", "Read(.env)", true},
		{"cat a", "Edit(.env)", false},
		{"make > a", "Edit(.env)", true},
		{"echo a | xargs cat", "Read(.env)", true},
		{"sh -c 'rm a'", "Edit(.env)", true},
		{"Read(a)", "Edit(src/**)", true},

		{"curl https://example.com", "WebFetch(domain:example.com)", false},
		{"https://example.com", "WebFetch(domain:example.org)", true},
		{"make", "mcp__db__get", true},
	} {
		call, err := rules.ParseCall(c.call)
		if err != nil {
			t.Fatal(err)
		}
		if got := gates.Bearing(call, "/home/u")(c.rule); got != c.bears {
			t.Errorf("%s on %s: got %t", c.rule, c.call, got)
		}
	}
}
