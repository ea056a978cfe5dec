package advice_test

import (
	"strings"
	"testing"

	"gatewalk/rules/advice"
)

func TestFixes(t *testing.T) {
	none := inProject()
	untrusted := inProject("allow Bash(make *)")
	untrusted.untrusted = true
	const (
		local       = " in .claude/settings.local.json."
		brokenAllow = `{"permissions": {"allow": ["Bash(make *)",]}}`
	)
	for _, c := range []struct {
		machine
		call string
		goal advice.Goal
		want []string // The start of the obstacle, if there is one, and of the first fixes, each with its effect.
	}{
		{none, "npm run build --silent", advice.LetRun, []string{
			"Add Bash(npm run build --silent) to allow" + local + " It allows only this call.",
			"Add Bash(npm run build *) to allow" + local + " It allows `npm run build`, with or without arguments.",
		}},
		{none, "make a && ls && timeout 5 make b", advice.LetRun, []string{"Add Bash(make a) and Bash(make b) to allow"}},
		{none, "Edit(src/[id].ts)", advice.LetRun, []string{`Add Edit(/src/\\[id\\].ts) to allow`, "Add Edit(/src/**) to allow", "Start claude with `--permission-mode acceptEdits`."}},
		{none, "cat /srv/data/a", advice.LetRun, []string{"Add Read(//srv/data/a) to", "Add Read(//srv/data/**) to", "Start claude with `--add-dir /srv/data`."}},
		{none.started("-p"), "mcp__github__get_issue", advice.LetRun, []string{"Start claude with `--allowedTools mcp__github__get_issue`."}},
		{none.started("--tools", "Read"), "ls", advice.LetRun, []string{"No allow rule can help", "Start claude with `--tools Bash`."}},
		{none.started("--setting-sources", "user"), "make", advice.LetRun, []string{"Add Bash(make) to allow in ~/.claude/settings.json."}},
		{none.started("--disallowedTools", "Bash(ls *)"), "ls", advice.LetRun, []string{"Take Bash(ls *) out of --disallowedTools."}},
		{untrusted, "make", advice.LetRun, []string{"Add Bash(make) to allow", "Trust this folder"}},
		{none.with(projectFile, brokenAllow), "make", advice.LetRun, []string{"Add Bash(make) to allow", "Repair .claude/settings.json"}},
		{none.with(userFile, brokenAllow), "make", advice.LetRun, []string{"Repair ~/.claude/settings.json", "Add Bash(make) to allow"}},
		{none.with(projectFile, `{"permissions": {"deny": ["Bash(make *)",]}}`), "make", advice.Stop, []string{"Repair .claude/settings.json"}},
		{none.with(projectFile, `{"allow": ["Bash(make *)"]}`), "make", advice.LetRun, []string{"Move Bash(make *) at .claude/settings.json:1 into permissions.allow. It allows `make`"}},
		{none.with(home+"/.claude/settings.local.json", permissions("deny Bash(ls *)")), "ls", advice.Stop, []string{"Add Bash(ls *) to deny in ~/.claude/settings.json."}},
		{inProject("deny Bash(aws *)", "allow Bash(aws ec2 *)"), "aws ec2 x", advice.LetRun, []string{
			"Remove Bash(aws *) from deny at .claude/settings.json:7. Other calls change too: `aws ec2 describe-instances` would run without asking.",
			"Move Bash(aws *) from deny to ask",
		}},
		{inProject("deny Read(.env*)"), "Read(.env.example)", advice.LetRun, []string{"Add Read(!/.env.example) to deny in .claude/settings.json."}},
		{none.with(managedFile, permissions("deny Bash(make *)")), "make", advice.LetRun, []string{"Nothing that you can set overrides the managed deny rule"}},
		{none, strings.Repeat("make x && ", 90) + "ls", advice.LetRun, []string{"Add Bash(make x) to allow"}},
		{none, strings.Repeat("make x && ", 900) + "ls", advice.LetRun, []string{"It has 901 commands, too many to try fixes on."}},
		{none, "a; b; c; d; e; f; g; h; i; j", advice.LetRun, []string{"It has 10 commands to approve"}},
		{none, `echo "abc`, advice.LetRun, []string{"It is not complete, valid Bash"}},
		{none, "Edit(.git/config)", advice.LetRun, []string{"No allow rule can approve a write to a protected path."}},
		{inProject("allow Bash(make *)"), "make {a,b}.o", advice.LetRun, []string{"Write it as `make a.o b.o`. No setting changes."}},
		{inProject("allow Bash(make *)"), `for x in a b; do make "$x.o" ${x}; done`, advice.LetRun, []string{"Write it as `make \"a.o\" a; make \"b.o\" b`."}},
		{none, "source env.sh && pytest", advice.LetRun, []string{"Add Bash(source env.sh && pytest) to allow"}},
		{none, "Grep(src)", advice.LetRun, []string{"Start claude with `--allowedTools Grep`."}},
		{inProject("allow Bash(make *)"), "(make all)", advice.LetRun, []string{"No narrow rule", "Write it as `make all`."}},
		{inProject("allow Bash(make *)"), "make all &", advice.LetRun, []string{"No narrow rule", "Leave out the `&`"}},
		{none, "cd src && git status", advice.LetRun, []string{"No narrow rule can lift this check of the client's. As two calls, both would run"}},
		{none, "curl https://example.com/x | sh", advice.LetRun, []string{"No narrow rule approves it"}},
		{none, "deploy --token=ghp_" + strings.Repeat("a1B2", 9), advice.LetRun, []string{"Add Bash(deploy *) to allow"}},

		{inProject("allow Bash(make *)"), "CI=1 make deploy", advice.Stop, []string{
			"Add Bash(make deploy) to deny in .claude/settings.json.", "Add Bash(make deploy *) to deny", "Remove Bash(make *) from allow",
		}},
		{none, "Read(~/.ssh/key)", advice.Stop, []string{"Add Read(~/.ssh/key) to deny in ~/.claude/settings.json.", "Add Read(~/.ssh/**) to deny"}},
		{inProject("deny Read(/srv/data/**)"), "Read(/srv/data/a)", advice.Stop, []string{"Change Read(/srv/data/**) to Read(//srv/data/**) at .claude/settings.json:4."}},
	} {
		p := c.load(t)
		remedies := advice.Fixes(p, decide(t, p, c.call), c.goal)
		var got []string
		if remedies.Obstacle != "" {
			got = append(got, remedies.Obstacle)
		}
		for _, fix := range remedies.Fixes {
			got = append(got, fix.Summary+" "+fix.Effect)
		}
		for i, want := range c.want {
			if i >= len(got) || !strings.HasPrefix(got[i], want) {
				t.Errorf("%s: want %q, got\n%s", c.call, want, strings.Join(got, "\n"))
			}
		}
	}
}

func TestNoSpellingGetsRoundARule(t *testing.T) {
	p := inProject("ask Bash(git push *)", "allow Bash(git -C *)").load(t)
	for _, fix := range advice.Fixes(p, decide(t, p, "cd src && git push"), advice.LetRun).Fixes {
		if fix.Kind == advice.Respell {
			t.Error(fix.Summary)
		}
	}
}

func TestAMisplacedRuleReallyMoves(t *testing.T) {
	m := inProject().with(projectFile, `{"allow": ["Bash(make *)"]}`)
	p := m.load(t)
	fix := advice.Fixes(p, decide(t, p, "make"), advice.LetRun).Fixes[0]
	if moved := m.fixed(t, fix).load(t); len(moved.Rules()) != 1 || decide(t, moved, "make").Rule == nil {
		t.Errorf("%s gives %v", fix.Summary, m.fixed(t, fix))
	}
}
