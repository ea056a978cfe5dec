package advice_test

import (
	"slices"
	"strings"
	"testing"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/advice/example"
	"gatewalk/rules/advice/fixes"
	"gatewalk/rules/gates"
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
		goal fixes.Goal
		want []string // The start of the obstacle, if there is one, and of the first fixes, each with its effect.
	}{
		{none, "npm run build --silent", fixes.LetRun, []string{
			"Add Bash(npm run build *) to permissions.allow" + local + " It allows `npm run build` with any arguments.",
			"Add Bash(npm run build --silent) to permissions.allow" + local + " It allows exactly",
		}},
		{none, "make a && ls && timeout 5 make b", fixes.LetRun,
			[]string{"Add Bash(make a) and Bash(make b) to permissions.allow"}},
		{none, "Edit(src/[id].ts)", fixes.LetRun, []string{"Add Edit(/src/**) to permissions.allow",
			`Add Edit(/src/\\[id\\].ts) to permissions.allow`, "Start claude with `--permission-mode acceptEdits`."}},
		{none, "cat /srv/data/a/b.txt", fixes.LetRun, []string{"Add Read(//srv/data/a/**) to",
			"Add Read(//srv/data/a/b.txt) to", "Add Read(//srv/data/**) to",
			"Add /srv/data to permissions.additionalDirectories"}},
		{none.with(home+"/code/lib/.git/HEAD", "").with(home+"/code/lib/.env", ""), "cat ~/code/lib/src/a.go", fixes.LetRun,
			[]string{
				"Add Read(~/code/lib/**) to permissions.allow, and add Read(~/code/lib/**/.env*) to permissions.deny" + local,
			}},
		{none.started("-p"), "mcp__github__get_issue", fixes.LetRun,
			[]string{"Start claude with `--allowedTools mcp__github__get_issue`."}},
		{none.started("--tools", "Read"), "ls", fixes.LetRun,
			[]string{"Start claude with `--tools Bash`."}},
		{none.started("--setting-sources", "user"), "make", fixes.LetRun,
			[]string{"Add Bash(make) to permissions.allow in ~/.claude/settings.json."}},
		{none.started("--disallowedTools", "Bash(ls *)"), "ls", fixes.LetRun,
			[]string{"Remove Bash(ls *) from --disallowedTools."}},
		{untrusted, "make", fixes.LetRun, []string{"Add Bash(make) to permissions.allow", "Trust this folder"}},
		{none.with(projectFile, brokenAllow), "make", fixes.LetRun,
			[]string{"Add Bash(make) to permissions.allow", "Repair .claude/settings.json"}},
		{none.with(userFile, brokenAllow), "make", fixes.LetRun,
			[]string{"Repair ~/.claude/settings.json", "Add Bash(make) to permissions.allow"}},
		{none.with(projectFile, `{"permissions": {"deny": ["Bash(make *)",]}}`), "make", fixes.Stop,
			[]string{"Repair .claude/settings.json"}},
		{none.with(projectFile, `{"allow": ["Bash(make *)"]}`), "make", fixes.LetRun,
			[]string{"Move Bash(make *) at .claude/settings.json:1 into permissions.allow."}},
		{none.with(home+"/.claude/settings.local.json", permissions("deny Bash(ls *)")), "ls", fixes.Stop,
			[]string{"Add Bash(ls *) to permissions.deny in ~/.claude/settings.json."}},
		{inProject("deny Bash(aws *)", "allow Bash(aws ec2 *)"), "aws ec2 describe-images", fixes.LetRun, []string{
			"Leave the deny rule as it is.", "Move Bash(aws *) at .claude/settings.json:7 into permissions.ask.",
			"Remove Bash(aws *) from permissions.deny at .claude/settings.json:7. Other calls change too:",
		}},
		{inProject("deny Bash(go test *)"), "go test", fixes.LetRun,
			[]string{"Move Bash(go test *) at", "Remove Bash(go test *) from permissions.deny"}},
		{inProject("deny Bash(curl:*)"), "curl https://example.com", fixes.LetRun, []string{"Leave the deny rule"}},
		{inProject("deny Read(**/*key*)"), "Read(src/keyboard.ts)", fixes.LetRun, []string{"Add Read(!/src/keyboard.ts)"}},
		{inProject("deny Read(**/*key*)"), "Read(src/keyboard_key.ts)", fixes.LetRun,
			[]string{"Leave the deny rule as it is. It may be there to guard"}},
		{inProject("deny Read(keyboard*)"), "Read(keyboard.ts)", fixes.LetRun, []string{"Leave the deny rule"}},
		{none.started("--settings", `{"permissions": {"deny": ["Bash(ls *)"]}}`), "ls", fixes.LetRun,
			[]string{"Move Bash(ls *) in --settings into", "Remove Bash(ls *) from permissions.deny in --settings."}},
		{inProject("deny Read(*.env)"), "Read(prod.env)", fixes.LetRun,
			[]string{"Leave the deny rule as it is.", "Add Read(!/prod.env)"}},
		{inProject("deny Bash(tail *.env*)"), "tail a.envx", fixes.LetRun, []string{"Leave the deny rule as it is."}},
		{none, "Write(.env)", fixes.LetRun, []string{"Approve it each time. Secrets are kept in `.env`."}},
		{inProject("deny Read(.env*)"), "Read(.env.example)", fixes.LetRun,
			[]string{"Add Read(!/.env.example) to permissions.deny in .claude/settings.json."}},
		{none.with(managedFile, permissions("deny Bash(make *)")), "make", fixes.LetRun,
			[]string{"Nothing that you can set gets it past the managed deny rule"}},
		{none.with(managedFile, permissions("deny Bash(git commit *)")), "git -C src commit", fixes.LetRun,
			[]string{"A fix would only help it round the managed deny rule"}},
		{inProject("ask Bash(make all)").with(managedFile, permissions("deny Bash(make *)")), "make all", fixes.LetRun,
			[]string{"Nothing that you can set gets it past the managed deny rule Bash(make *)."}},
		{none, strings.Repeat("make x && ", 90) + "ls", fixes.LetRun, []string{"Add Bash(make x) to permissions.allow"}},
		{none, strings.Repeat("make x && ", 900) + "ls", fixes.LetRun,
			[]string{"It has 901 commands, too many to try fixes on."}},
		{none, `echo "abc`, fixes.LetRun, []string{"It is not complete, valid Bash"}},
		{none, "Edit(.git/config)", fixes.LetRun, []string{"No allow rule can approve a write to a protected path."}},
		{none, "Grep(src)", fixes.LetRun, []string{"Start claude with `--allowedTools 'Grep(*)'`."}},
		{none, "git commit -m \"$(cat <<'EOF'\nOne\n\nTwo\nEOF\n)\"", fixes.LetRun,
			[]string{"Add Bash(git commit *) to permissions.allow"}},
		{none, "python3 -c 'print(1)'", fixes.LetRun,
			[]string{"Approve it this once.",
				"Install bubblewrap and socat, set sandbox.enabled to true, and set sandbox.auto"}},
		{none, "for f in *.go; do wc ${f%.go}; done", fixes.LetRun, []string{"As it is written, this line needs"}},
		{none, "for b in $(git branch); do git push -f origin $b; done", fixes.LetRun,
			[]string{"`git push` can destroy work for good. As it is written"}},
		{none, "gh api graphql -f query='{ viewer { login } }'", fixes.LetRun,
			[]string{"No rule is worth it: this `gh api graphql` only reads, but Bash(gh api graphql *) is too wide"}},
		{none, "gh api graphql -f query='mutation { a }'", fixes.LetRun, []string{"`gh api graphql` can change things"}},
		{none, `echo "${API_KEY:0:8}"`, fixes.LetRun, []string{"`echo` can reveal a secret."}},
		{none, `echo "${API_KEY:+set} ${#API_KEY} $KEY_COUNT"`, fixes.LetRun, []string{"Approve it this once."}},
		{none, "Edit(/srv/data/a.txt)", fixes.LetRun, []string{"Add Edit(//srv/data/**) to"}},
		{none, "codex --help", fixes.LetRun, []string{"No rule is worth it: the call is unlikely to come again"}},
		{none, "rm src/a.toml", fixes.LetRun, []string{"Approve it each time.", "Start claude with `--permission-mode acc"}},
		{inProject("allow Bash(git add *)"), "cd lib && cargo test lexer | tail && git add -u && git commit -m x",
			fixes.LetRun, []string{
				"Run `cd` in a call of its own, and add Bash(cargo test *) and Bash(git commit *) to permissions.allow",
			}},
		{none, "kill 4711", fixes.LetRun, []string{
			"`kill` can change the system",
		}},
		{none, "make test lint", fixes.LetRun, []string{"Add Bash(make test lint) to permissions.allow"}},
		{none, "frob a.png b.jpg", fixes.LetRun, []string{"Add Bash(frob *) to permissions.allow"}},
		{none, "wipeall", fixes.LetRun, []string{"Approve it this once. No rule is worth it: gatewalk does not know"}},
		{inProject("allow Bash(frob list)"), "frob sync", fixes.LetRun, []string{"Add Bash(frob sync) to"}},
		{none, "frob a.png", fixes.LetRun, []string{"Approve it this once.", "Add Bash(frob *) to"}},
		{none.with(home+"/.frob/logs/a.log", ""), "Read(~/.frob/logs/a.log)", fixes.LetRun,
			[]string{"Add Read(~/.frob/logs/**) to permissions.allow"}},
		{none.with(home+"/.dotfiles/.git/HEAD", ""), "Read(~/.dotfiles/zsh/a)", fixes.LetRun,
			[]string{"Add Read(~/.dotfiles/**) to permissions.allow"}},
		{none, "Read(/mnt/c/Users/ann/Pictures/a.png)", fixes.LetRun,
			[]string{"Add Read(//mnt/c/Users/ann/Pictures/**) to permissions.allow"}},
		{none.with(userFile, `{"env": {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}}`), "PowerShell(Copy-Item src/a src/b)",
			fixes.LetRun, []string{
				"Approve it each time.", "Add Edit(/src/**) and PowerShell(Copy-Item *) to permissions.allow",
			}},

		{inProject("allow Bash(make *)"), "CI=1 make deploy", fixes.Stop, []string{
			"Add Bash(make deploy *) to permissions.deny in .claude/settings.json.", "Add Bash(make deploy) to permissions.deny",
			"Add Bash(make deploy *) to permissions.ask", "Remove Bash(make *) from permissions.allow",
		}},
		{none, "git push --force origin main", fixes.Stop, []string{"Add Bash(git push *--force*) to permissions.deny"}},
		{none, "cd src && git push origin main --force", fixes.Stop,
			[]string{"Add Bash(git push *--force*) to permissions.deny"}},
		{none, "cat .env", fixes.Stop, []string{"Add Read(.env) to permissions.deny", "Add Read(.env*) to permissions.deny"}},
		{none, "Read(~/.ssh/key)", fixes.Stop,
			[]string{"Add Read(~/.ssh/**) to permissions.deny in ~/.claude/settings.json."}},
		{inProject("deny Read(/srv/data/**)"), "Read(/srv/data/a)", fixes.Stop,
			[]string{"Change Read(/srv/data/**) to Read(//srv/data/**) in permissions.deny at .claude/settings.json:4."}},
	} {
		p := c.load(t)
		remedies := fixes.For(p, decide(t, p, c.call), c.goal)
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

func TestTheClassifierIsNotTalkedOutOfHarm(t *testing.T) {
	p := inProject("allow Bash(ssh *)").started("--permission-mode", "auto").load(t)
	const leave = "Leave it to the classifier."
	for _, c := range []struct{ call, first, has, lacks string }{
		{"ssh lab1 'mkdir jobs'", "Add Bash(ssh lab1 *)", "`ssh lab1 any-command`", "routine"},
		{"ssh lab1 'cd /srv && dropdb app'", leave, "`dropdb` can destroy", "lab1 *"},
		{"ssh -p 22 lab1 rm -rf /srv", leave, "`rm` can destroy", "routine"},
		{"ssh root@lab1 uptime", leave, "Bash(ssh root@lab1 *)", "destroy"},
		{"ssh prod-db uptime", leave, "Bash(ssh prod-db *)", "destroy"},
		{"cat ~/.aws/credentials", leave, "Secrets", "routine"},
		{"git push --force origin main", leave, "destroy", "routine"},
		{"cd web && git submodule frob && git rm -f x", leave, `"git submodule frob; git rm -f x is routine`, "web is"},
		{"python3 /srv/" + strings.Repeat("long/", 20) + "a.py 1", leave, "long/a.py … is routine", "/…"},
	} {
		remedies := fixes.For(p, decide(t, p, c.call), fixes.LetRun)
		got := ""
		for _, fix := range append(remedies.Fixes, remedies.Keep) {
			got += fix.Summary + " " + fix.Effect + " "
		}
		if !strings.HasPrefix(got, c.first) || !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
			t.Errorf("%s: got %s", c.call, got)
		}
	}
}

func TestNoSpellingGetsRoundARule(t *testing.T) {
	p := inProject("ask Bash(git push *)", "allow Bash(git -C *)").load(t)
	for _, fix := range fixes.For(p, decide(t, p, "cd src && git push"), fixes.LetRun).Fixes {
		if fix.Kind == fixes.Respell {
			t.Error(fix.Summary)
		}
	}
}

func TestTheSandboxIsNoWayRoundTheCheckOnRemovals(t *testing.T) {
	p := inProject("deny Bash(curl *)").load(t)
	for call, want := range map[string]string{
		"bash -c 'rm -rf ~'": "narrower path", "sh -c 'curl example.com; rm a'": "the denied command",
	} {
		remedies := fixes.For(p, decide(t, p, call), fixes.LetRun)
		if len(remedies.Fixes) > 0 || !strings.Contains(remedies.Obstacle, want) {
			t.Errorf("%s: %+v", call, remedies)
		}
	}
}

func TestAMisplacedRuleReallyMoves(t *testing.T) {
	m := inProject().with(projectFile, `{"allow": ["Bash(make *)"]}`)
	p := m.load(t)
	fix := fixes.For(p, decide(t, p, "make"), fixes.LetRun).Fixes[0]
	if moved := m.fixed(t, fix).load(t); len(moved.Rules()) != 1 || decide(t, moved, "make").Rule == nil {
		t.Errorf("%s gives %v", fix.Summary, m.fixed(t, fix))
	}
}

func TestAnAskRuleOpensNothing(t *testing.T) {
	p := inProject().with(projectFile,
		`{"permissions": {"allow": ["Bash(make *)"], "deny": ["Bash(git branch *)"]}}`).load(t)
	found := fixes.For(p, decide(t, p, "make && git branch new"), fixes.LetRun).Fixes
	if i := slices.IndexFunc(found, func(fix fixes.Fix) bool { return fix.Verdict == rules.Ask }); i < 0 ||
		len(found[i].Opens) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestARiskyCallIsFirstLeftToAPerson(t *testing.T) {
	p := inProject().load(t)
	for _, call := range []string{
		"make deploy", "gh pr merge 12", "git push origin main", "rm -rf build", "sudo ls", "cat ~/.aws/credentials",
		"mcp__github__delete_repo", "Write(~/.local/bin/x)", "docker compose exec web sh",
	} {
		if found := fixes.For(p, decide(t, p, call), fixes.LetRun).Fixes; len(found) < 2 ||
			found[0].Kind != fixes.KeepAsking {
			t.Errorf("%s: got %+v", call, found)
		}
	}
}

// Whoever takes the first fix that works gets no rule that opens more than the call itself.
func TestTheFirstRulesOpenNothing(t *testing.T) {
	p := inProject().load(t)
	for _, call := range append(example.Everyday(p), example.Calls("Bash", "ls ~/.claude", "ls ~/.config",
		"find ~ -name x", "gh api user", "awk 1 a | sed 's/a/b/;s/c/d/'")...) {
		found := fixes.For(p, new(gates.Decide(p, call)), fixes.LetRun).Fixes
		if i := slices.IndexFunc(found, func(fix fixes.Fix) bool { return fix.Verdict == rules.Allow }); i >= 0 {
			for _, risk := range found[i].Opens {
				if risk.Severe() && (i == 0 || risk.Example.Argument != call.Argument) {
					t.Errorf("%s: %s opens %s", call, found[i].Summary, risk.Example)
				}
			}
		}
	}
}

func TestTheFirstRuleIsAsNarrowAsWillLast(t *testing.T) {
	p := inProject().load(t)
	for call, want := range map[string]string{
		"Read(~/Library/Mobile Documents/com~apple~CloudDocs/notes/a.md)": "Read(~/Library/Mobile " +
			"Documents/com~apple~CloudDocs/notes/**)",
		"Read(/run/user/1000/app/a.log)":                        "Read(//run/user/1000/app/**)",
		"Read(/run/user/1000/a.log)":                            "Read(//run/user/1000/a.log)",
		"Read(~/.claude/plugins/cache/market/kit/README.md)":    "Read(~/.claude/plugins/cache/market/kit/**)",
		"Read(/tmp/job/9f86d081-884c-4d65-9a2f-eaa0c55ad015/a)": "Read(//tmp/job/**)",
		"./scripts/assign-super-admin.sh ann":                   "",
		"find ~/gone/x -type f":                                 "Read(~/gone/x/**)",
		"ls /data/tools/a.txt":                                  "Read(//data/tools/**)",
		"mkdir -p /data/tools":                                  "Edit(//data/tools/**)",
		"Read(~/.gitignore)":                                    "Read(~/.gitignore)",
		"cat ~/.gitignore":                                      "Read(~/.gitignore)",
		"ls ~/.frob":                                            "",
		"mv a b":                                                "",
		"make | tee log.txt":                                    "",
		"./scripts/frob.sh a.txt":                               "",
		"./scripts/test.sh cart":                                "Bash(./scripts/test.sh *)",
	} {
		got := ""
		if found := fixes.For(p, decide(t, p, call), fixes.LetRun).Fixes; len(found) > 0 && found[0].Change.Add != nil {
			got = found[0].Change.Add[0].Text
		}
		if got != want {
			t.Errorf("%s: got %q", call, got)
		}
	}
}

func TestNoFixCoversADeclinedCall(t *testing.T) {
	p := inProject().load(t)
	recent := advice.Recent{Declined: example.Calls("Bash", "git commit --amend && git push", "mkdir a",
		"touch b && make deploy")}
	for call, want := range map[string]string{"git commit -a": "Add Bash(git commit -a) ",
		"mkdir a": "You have declined this call", "touch b": "A rule for it would cover `touch b && make deploy`"} {
		remedies := advice.Explain(p, decide(t, p, call).Call).Advised(recent).To(fixes.LetRun)
		got := remedies.Obstacle
		for _, fix := range remedies.Fixes {
			got += fix.Summary
		}
		if !strings.HasPrefix(got, want) || strings.Contains(got, "*") {
			t.Errorf("%s: got %s", call, got)
		}
	}
}

func TestHistoryChoosesTheWidth(t *testing.T) {
	p := inProject().load(t)
	for _, c := range []struct {
		recent []string // The first is the call.
		want   string
	}{
		{[]string{"npm run build -w api", "npm run build -w api", "npm run build -w api", "ls"},
			"Add Bash(npm run build *) "}, // As without a history.
		{[]string{"Read(/srv/data/a/1)", "Read(/srv/data/b/1)", "Read(/srv/data/c/1)", "Read(/srv/data/d/1)",
			"Read(/srv/data/e/1)"}, "Add Read(//srv/data/**) "},
		{[]string{"mcp__github__get_issue", "mcp__github__get_me", "mcp__github__list_issues", "mcp__github__get_issue",
			"mcp__github__get_issue"}, "Add mcp__github__get_issue "},
		{[]string{"npm run build -w api", "npm run build -w api", "npm run build -w api", "npm run build"},
			"Add Bash(npm run build *) "},
		{[]string{"frob", "frob", "frob"}, "Add Bash(frob) "},
		{[]string{"frob -x a.yml", "frob -x b.yml", "frob -y"}, "Add Bash(frob *) "},
		{[]string{"git push origin main", "git push origin main", "git push origin main"}, "Approve it each time."},
	} {
		var calls []rules.Call
		for _, text := range c.recent {
			calls = append(calls, decide(t, p, text).Call)
		}
		first := advice.Explain(p, calls[0]).Advised(advice.Recent{Calls: calls}).To(fixes.LetRun).Fixes[0]
		if !strings.HasPrefix(first.Summary, c.want) || first.Kind != fixes.KeepAsking && first.Saves < 3 {
			t.Errorf("%q: got %s, which saves %d", c.recent, first.Summary, first.Saves)
		}
	}
}

func TestStoppingIsAnAsideUnlessTheCallIsHarmful(t *testing.T) {
	p := inProject("allow Bash(git *)").load(t)
	for call, want := range map[string]bool{
		"ls": true, "git commit -m x": true, "make": true, "git push -f": false, "cat .env": false,
	} {
		stop := advice.Explain(p, decide(t, p, call).Call).Advised(advice.Recent{}).To(fixes.Stop)
		if stop.Aside != want || len(stop.Fixes) == 0 {
			t.Errorf("%s: got %+v", call, stop)
		}
	}
}
