package advice_test

import (
	"slices"
	"testing"

	"gatewalk/rules"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/shell/programs"
)

func TestTheWorstRiskOfARule(t *testing.T) {
	for _, c := range []struct {
		can    programs.Ability
		excuse risk.Excuse
		texts  []string
	}{
		{programs.RunsCode, risk.None, []string{
			"Bash", "Bash(*)", "Bash(python3:*)", "Bash(python3.12 *)", "Bash(/usr/bin/node *)", "Bash(CI=1 npx *)",
			"Bash(git *)", "Bash(uv run *)", "Bash(sudo *)", "Bash(timeout *)", "Bash(sh)", "Bash(docker run *)",
			"Bash(./scripts/*)", "Bash(./mvnw exec:java:*)", "PowerShell(Invoke-Expression *)",
		}},
		{programs.RunsCode, risk.FarFetched, []string{"Bash(make *)"}},
		{programs.Destroys, risk.None, []string{
			"Bash(rm *)", "Bash(rm -rf:*)", "Bash(sudo rm *)", "Bash(git push *)", "Bash(git -C src reset *)",
			"Bash(git restore:*)", "Bash(terraform *)", "Edit", "Edit(//**)", "Edit(~/**)", "Edit(//Users/other/**)",
		}},
		{programs.Destroys, risk.Stated, []string{"Bash(rm -rf build)", "mcp__github__deleteBranch"}},
		{programs.Publishes, risk.None, []string{"Bash(curl:*)", "Bash(curl -H *)", "Bash(gh pr *)"}},
		{programs.Destroys, risk.FarFetched, []string{"Bash(./gradlew *)"}},
		{programs.Publishes, risk.Stated, []string{"Bash(gh pr create *)", "WebFetch", "WebFetch(domain:*.com)"}},
		{programs.Uncovers, risk.None, []string{
			"Read", "Read(~/.claude/**)", "Read(//Users/other/.aws/**)", "Bash(xxd *)", "Bash(gh auth *)",
		}},
		{programs.Uncovers, risk.Stated, []string{"Read(~/.netrc)", "Bash(printenv *)", "mcp__github__get_secret"}},
		{programs.RunsCode, risk.FarFetched, []string{"Edit(**)", "Edit(.github/**)"}},
		{programs.RunsCode, risk.Stated, []string{"Bash(npx tool@latest *)"}},
		{programs.ChangesSystem, risk.Stated, []string{"Edit(~/notes/**)", "Edit(//srv/app/.env)"}},
		{programs.Acts, risk.Stated, []string{"mcp__github__create_issue"}},
		{programs.Overwrites, risk.None, []string{"Bash(git stash *)"}},
		{programs.Overwrites, risk.Stated, []string{"Bash(cp *)", "Bash(mv *)", "Bash(tee *)"}},
		{programs.Unknown, risk.Stated, []string{"Bash(frobnicate *)", "mcp__github"}},
		{0, risk.None, []string{
			"Bash(npm test *)", "Bash(npm run build *)", "Bash(git commit *)", "Bash(python3 -m pytest *)",
			"Bash(go test *)", "Bash(rmdir *)", "Bash(cat *)", "Bash(tr *)", "Edit(src/**)", "Edit(*.md)",
			"Edit(~/notes.md)", "Read(~/.claude/plans/**)", "Glob", "WebSearch", "Write(//**)",
			"WebFetch(domain:*.example.com)", "mcp__github__get_*", "mcp__github__get_release",
		}},
	} {
		for _, text := range c.texts {
			p := inProject("allow " + text).load(t)
			worst := append(risk.Of(p, firstRule(p)), risk.Risk{})[0]
			isShown := worst.Can == 0 || rules.IsMCP(text) || probe.Isolate(p, firstRule(p)).Matches(worst.Example)
			if worst.Can != c.can || worst.Excuse != c.excuse || worst.Stopped || !isShown {
				t.Errorf("%s: got %+v, want %b with excuse %d", text, worst, c.can, c.excuse)
			}
		}
	}
}

func TestARiskIsStoppedOnlyIfEachOfItsCallsIs(t *testing.T) {
	for _, c := range []struct {
		lines   []string
		example string
		stopped bool
	}{
		{[]string{"deny Bash(gh auth token *)"}, "gh auth status --show-token", false},
		{[]string{"deny Bash(gh auth token *)", "ask Bash(gh auth status *)"}, "gh auth token", true},
	} {
		p := inProject(c.lines...).load(t)
		risks := risk.Of(p, p.Draft(rules.AllowRule, "Bash(gh auth *)", rules.Project))
		if !slices.Contains(risks, risk.Risk{
			Can: programs.Uncovers, Example: rules.Call{Tool: "Bash", Argument: c.example}, Stopped: c.stopped,
		}) {
			t.Errorf("%v: got %+v", c.lines, risks)
		}
	}
}
