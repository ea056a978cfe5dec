package advice_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatewalk/internal/dev/scenario"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/advice/lint"
)

// answer is what gatewalk makes of a call, without its sentences.
type answer struct {
	cause string // The cause and its check, the near misses, the caveats, and managed files that are passed over.
	// fix is the first fix: its kind, + and - for rules, = for values, and > for the new spelling. After a ¶ comes
	// that of the next call.
	fix  string
	lint string // The checks that find something, for a complaint that the verdict alone does not settle.
}

// settled holds the answer to each public complaint in the corpus.
var settled = map[string]answer{
	"18160": {cause: "outside; lost Bash(ls:*)", fix: "rules +allow Read(//tmp/**)"},
	"46977": {
		cause: "shell-check git after cd; lost Bash(git show *); lost Bash(cd *)",
		fix: "respell +allow Bash(git -C /home/user/code/lib show *) > git -C /home/user/code/lib show abc1234 --stat " +
			"2>&1 | head -30",
	},
	"22705": {cause: "rule Bash(git *)", fix: "rules +deny Bash(git diff *)"},
	"49350": {cause: "no-rule; variable-first Bash(aws:*)", fix: "rules +allow Bash(AWS_PROFILE=dev aws s3 ls *)"},
	"46785": {
		cause: "too-complex syntax it cannot follow; lost Bash(wc *)",
		fix:   "respell > wc -l /home/user/project/part1.diff /home/user/project/part2.diff /home/user/project/part3.diff",
	},
	"59006": {cause: "no-rule; flag-first Bash(git commit *)", fix: "rules +deny Bash(git * commit *)"},
	"79759": {cause: "rule Bash(aws:*); lost Bash(aws * describe-*)", fix: "keep"},
	"10096": {cause: "no-rule; miswritten Bash(git reset:* --hard)", fix: "rules +deny Bash(git reset* --hard)"},
	"6631": {
		cause: "working-directory; one-slash Read(/home/user/project/vendor/**)",
		fix:   "rules -deny Read(/home/user/project/vendor/**) +deny Read(//home/user/project/vendor/**)",
	},
	"6002":  {cause: "rule Read(.env)", fix: "keep"},
	"28247": {cause: "outside; anchor Read(**)", fix: "flags +deny Read(//etc/xattr.conf)"},
	"74567": {
		cause: "no-rule; dont-ask; other-tool Write(test.txt)",
		fix:   "flags -allow Write(test.txt) +allow Edit(test.txt)",
	},
	"67268": {cause: "protected-path; nobody-to-ask; other-tool Write(.claude/evals/**)"},
	"79707": {
		cause: "no-rule; nobody-to-ask; not-loaded Bash(mytool:*)",
		fix:   "flags +allow Bash(mytool --version)",
	},
	"84318": {
		cause: "outside; nobody-to-ask; not-loaded Read(/build/**); idle settings.local.json:3",
		fix:   "rules +deny Read(~/project/build/**)",
	},
	"34739": {cause: "no-rule; miswritten *; miswritten mcp__*", fix: "rules +allow mcp__cache__read_file"},
	"28236": {
		cause: "no-rule; not-loaded mcp__plugin_github_github(*)",
		fix:   "rules -allow mcp__plugin_github_github(*) +allow mcp__plugin_github_github",
	},
	"82451": {cause: "rule Bash(git push *); nobody-to-ask", fix: "keep"},
	"65056": {cause: "no-rule; note", fix: "rules +allow Bash(python3 script.py)"},
	"95996": {
		cause: "no-rule; classifier; flag-first Bash(git worktree remove:*)",
		fix:   "respell > git worktree remove /home/user/project-feature",
	},
	"1687": {
		cause: "too-complex could run other code; nobody-to-ask; lost Bash(gh pr comment:*)",
		fix:   "respell > gh pr comment 12 --body \"$(cat <<'EOF'",
	},
	"74":    {cause: "not-offered WebFetch; lost WebFetch", fix: "flags -deny WebFetch"},
	"31191": {cause: "no-rule", fix: "rules +allow Bash(git commit *)"},
	"81639": {
		cause: "rule PowerShell(.\\\\env\\\\Scripts\\\\python.exe -m app report); note",
		fix:   "rules +deny PowerShell(.\\\\env\\\\Scripts\\\\python.exe -m app *)",
	},
	"32520": {
		cause: "too-complex syntax it cannot follow; lost Bash(ls:*)",
		fix:   "respell > ls \"/home/user/Library/Mobile Documents/notes/a\"",
	},
	"29610": {cause: "outside", fix: "rules +allow Read(~/.claude/plans/**)"},
	"39048": {cause: "rule Skill; idle SKILL.md:8", fix: "rules +deny Skill(kit:facts)", lint: "dead-allow"},
	"65770": {
		cause: "no-rule; misspelt mcp__tracker",
		fix:   "rules -allow mcp__tracker +allow mcp__plugin_kit_tracker",
		lint:  "dead-allow dead-allow",
	},
	"1651": {cause: "rule Bash(git commit:*); hook-answers", fix: "plugin enabledPlugins.helper@market=false"},
	"29596": {cause: "sandbox; idle settings.json:6; note", fix: "sandbox sandbox.network.allowedDomains=api.example.com",
		lint: "misplaced-key"},
	"6100":  {cause: "sandbox; note", fix: "sandbox sandbox.filesystem.allowWrite=~/.cache/go-build"},
	"94633": {cause: "rule Bash(gh *)", fix: "rules +deny Bash(gh pr merge *)"},
	"82662": {cause: "no-rule; idle settings.local.json:3", fix: "rules +allow Bash(npm run build *)"},
	"76238": {cause: "plan; lost mcp__tracker__*; lost mcp__tracker__list_items", fix: "mode default"},
	"26479": {
		cause: "outside; lost Bash(mkdir:*)",
		fix:   "rules +allow Edit(//tmp/probe/out/**) ¶ rules +allow Edit(//tmp/probe/**) ¶ keep",
	},
	"139": {cause: "not-offered", fix: " ¶ keep"},
	"12":  {cause: "rule Read(**/.env.*)", fix: "rules +deny Read(!/.env.example) ¶ keep"},
	"95002": {
		cause: "rule Bash(node *); idle reader.md:4",
		fix:   "rules +deny Bash(node tools/gen.js *)",
		lint:  "arbitrary-code ignored-setting",
	},
	"87545": {cause: "no-rule; classifier; idle settings.json:4", fix: "keep", lint: "ignored-setting"},
	"92787": {
		cause: "no-rule; bypass; connector-id mcp__claude_ai_Mail__send_message",
		fix:   "rules +ask mcp__*__send_message ¶ rules +deny mcp__*__trash_message",
	},
	"85554": {cause: "no-rule; classifier; not-loaded Bash(ssh *)", fix: "rules +allow Bash(ssh lab1 *)"},
	"70181": {cause: "rule Bash(scancel *); skipped remote-settings.json"},
	// These calls run. What refused them is in their logs: see testdata/script/why-gates.txtar.
	"83773": {cause: "rule Bash(npm test *)", fix: "rules +deny Bash(npm test *) ¶ rules +allow Bash(npx tsc *)"},
	"91479": {cause: "rule Bash(gh pr view *)", fix: "rules +deny Bash(gh pr view *)"},
	"95122": {cause: "rule Bash", fix: "rules +deny Bash(mkdir *)"},
}

func TestEachComplaintIsSettled(t *testing.T) {
	scenarios, err := scenario.Read("../../testdata/corpus/reports.jsonl")
	if err != nil || len(scenarios) != len(settled) {
		t.Errorf("read %d scenarios, want %d: %v", len(scenarios), len(settled), err)
	}
	for _, s := range scenarios {
		p, err := s.Policy(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimPrefix(s.Name, "reports/")
		e := advice.Explain(p, s.Calls[0].Call()).Advised(advice.Recent{})
		got, want := answer{cause: causeOf(e), fix: firstFix(e)}, settled[name]
		for _, later := range s.Calls[1 : 1+strings.Count(want.fix, " ¶ ")] {
			got.fix += " ¶ " + firstFix(advice.Explain(p, later.Call()).Advised(advice.Recent{}))
		}
		if want.lint != "" {
			got.lint = lintChecks(p)
		}
		if got != want {
			t.Errorf("%s: %s\n got %#v\nwant %#v", name, s.About, got, want)
		}
	}
}

func causeOf(e *advice.Explanation) string {
	parts := []string{strings.TrimSpace(string(e.Cause) + " " + string(e.Pieces[e.Deciding].Objection))}
	if e.Rule != nil {
		parts[0] += " " + e.Rule.Text
	}
	if e.Finish != "" {
		parts = append(parts, string(e.Finish))
	}
	for _, miss := range e.Misses {
		if parts = append(parts, string(miss.Kind)); miss.Rule != nil {
			parts[len(parts)-1] += " " + miss.Rule.Text
		}
	}
	for _, caveat := range e.Caveats {
		if at := caveat.Idle.At; caveat.Kind == advice.SettingIdle {
			parts = append(parts, fmt.Sprintf("idle %s:%d", filepath.Base(at.File), at.Line))
		} else if caveat.Kind == advice.Noted {
			parts = append(parts, "note")
		}
	}
	for _, source := range e.Policy.Sources() {
		if source.Scope == rules.Managed && source.State == rules.Skipped {
			parts = append(parts, "skipped "+filepath.Base(source.File))
		}
	}
	return strings.Join(parts, "; ")
}

func firstFix(e *advice.Explanation) string {
	if len(e.Ways[0].Fixes) == 0 {
		return ""
	}
	fix := e.Ways[0].Fixes[0]
	parts := []string{string(fix.Kind)}
	for _, rule := range fix.Change.Off {
		parts = append(parts, "-"+string(rule.Behavior), rule.Text)
	}
	for _, rule := range fix.Change.Add {
		parts = append(parts, "+"+string(rule.Behavior), rule.Text)
	}
	for _, value := range fix.Change.Set {
		parts = append(parts, string(value.Key)+"="+value.Text)
	}
	for _, call := range fix.Calls {
		line, _, _ := strings.Cut(call.Argument, "\n")
		parts = append(parts, ">", line)
	}
	return strings.TrimSpace(strings.Join(append(parts, string(fix.Mode)), " "))
}

func lintChecks(p *rules.Policy) string {
	var checks []string
	for _, finding := range lint.Run(p) {
		checks = append(checks, string(finding.Check))
	}
	return strings.Join(checks, " ")
}

func TestASettingThatMissesIsNamedBesideTheVerdict(t *testing.T) {
	excluding := func(entries string) machine {
		return inProject().with(userFile, `{"sandbox": {"enabled": true, "excludedCommands": [`+entries+`]}}`)
	}
	for _, c := range []struct {
		machine
		call, want string
	}{
		{excluding(`"git"`), "git status", "Write `git *`."},
		{excluding(`"git"`), "ls", ""},
		{excluding(`"git", "git *"`), "git status", ""},
		{inProject().started("-p", "--allowedTools", ""), "ls", "To remove the tools, use `--tools \"\"`."},
	} {
		p, got := c.load(t), ""
		for _, caveat := range advice.Explain(p, decide(t, p, c.call).Call).Caveats {
			got += caveat.Idle.Remedy
		}
		inLint := slices.ContainsFunc(lint.Run(p), func(f lint.Finding) bool { return f.Remedy == c.want })
		if got != c.want || c.want != "" && !inLint {
			t.Errorf("%s under %v: got %q, and in lint %t", c.call, c.machine, got, inLint)
		}
	}
}
