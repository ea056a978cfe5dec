package rulesview_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatewalk/internal/dev/tuitest"
	"gatewalk/internal/tidy"
	"gatewalk/settings"
	"gatewalk/ui/layout"
	"gatewalk/ui/tui"
	"gatewalk/ui/tui/view"
)

func start(t testing.TB, options tui.Options) *tuitest.User {
	options.View = "Rules"
	return tuitest.Start(t, options)
}

func demo(t testing.TB) *tuitest.User { return start(t, tuitest.Demo(t)) }

func withSettings(t testing.TB, project string, args ...string) *tuitest.User {
	launch, err := settings.ParseLaunch(args)
	if err != nil {
		t.Fatal(err)
	}
	host := settings.InMemory(map[string]string{"/home/me/shop/.claude/settings.json": project}, "/home/me/shop",
		map[string]string{"HOME": "/home/me"})
	return start(t, tui.Options{Host: host, Query: settings.Query{Launch: launch, Trust: new(true)}, Example: "test"})
}

func find(u *tuitest.User, words string) *tuitest.User {
	return u.Press("/").Type(words).Press("enter")
}

func TestScreens(t *testing.T) {
	u := demo(t).Golden("by-gate")
	u.Press("b").Golden("by-program").Press("b").Golden("by-scope").Press("b")
	u.Resize(132, 36).Golden("wide").Resize(80, 24)
	u.Press("tab").Golden("findings")
	u.Press("tab").Sees("Where the settings come from", "dropped whole").Press("G").Sees("mcp__github").
		SeesNo("dropped whole")
}

func TestEveryPageFitsAnyWindow(t *testing.T) {
	u := demo(t)
	for _, key := range []string{"v", "b", "b", "tab", "tab", "tab", "a"} {
		for _, size := range [][2]int{{1, 1}, {20, 6}, {40, 10}, {60, 14}, {120, 12}, {200, 60}} {
			lines := strings.Split(strings.TrimSuffix(u.Resize(size[0], size[1]).Screen(), "\n"), "\n")
			for _, line := range lines {
				if layout.Width(line) > size[0] || len(lines) > size[1] {
					t.Fatalf("before %q, %q does not fit %v", key, line, size)
				}
			}
		}
		u.Press(key)
	}
}

func TestAllowedToolsLeavesBash(t *testing.T) {
	withSettings(t, "{}", "-p", "--allowedTools", "WebSearch").
		Sees("--allowedTools removes no tool: Bash is still offered").
		Press("tab").Sees("Bash is not on the list", "cat README.md ✓ allowed")
}

func TestMarksCanBeSearched(t *testing.T) {
	u := withSettings(t, `{"permissions": {"deny": ["Bash(aws *)"],
"allow": ["Bash(make)", "Bash(make)", "Bash(aws s3 ls)", "Bash(x"]}}`)
	find(u, "duplicate").Sees("Bash(make) duplicate project").SeesNo("aws").Press("esc")
	find(u, "shadowed").Sees("Bash(aws s3 ls) never wins").Press("esc")
	find(u, "inactive").Sees("Bash(x malformed project").Press("esc")
	u.SeesNo("unused").Send(view.Recorded{Calls: 3}).Sees("Bash(aws *) project")
}

func TestOnlyWhatTidyWouldDropIsUnused(t *testing.T) {
	host := settings.InMemory(map[string]string{
		"/home/me/.claude/settings.json":            `{"permissions": {"allow": ["Bash(cargo test *)"]}}`,
		"/home/me/shop/.claude/settings.json":       `{"permissions": {"allow": ["Bash(go test *)"]}}`,
		"/home/me/shop/.claude/settings.local.json": `{"permissions": {"allow": ["Bash(make)"], "deny": ["Bash(sudo *)"]}}`,
	}, "/home/me/shop", map[string]string{"HOME": "/home/me"})
	u := start(t, tui.Options{Host: host, Query: settings.Query{Trust: new(true)}, Example: "test"})
	u.Send(view.Recorded{Calls: tidy.EnoughCalls - 1}).SeesNo("unused").Send(view.Recorded{Calls: tidy.EnoughCalls})
	find(u, "unused").Sees("Bash(make) unused").SeesNo("test *", "Deny is")
	u.Press("V", "x").Sees("Remove the allow rule Bash(make).").SeesNo("! Looser").Press("esc", "esc", "esc")
	find(u, "cargo").Sees("It matches 0 of 200 recorded calls in this project.").SeesNo("nused")
}

func TestACellOfTheTableFiltersTheRules(t *testing.T) {
	u := demo(t).Sees("[in effect] 6 1 11 Manual", "user 2 · 3 (plan) the mode in project wins", "(2) · ✗ dropped")
	u.Press("up", "up", "right").Sees("project [2] 1 7", "Only project deny rules", "Read(.env)").SeesNo("Bash(aws *)")
	u.Press("space").Sees("project [(2)] (1) (7)", "in effect 4 0 4 plan").Press("space")
	u.Press("enter").Sees("▶ Read(.env)").SeesNo("Bash(sudo *)").Press("esc", "esc").Sees("[in effect]", "Bash(sudo *)")
	u.Press("down").Sees("▶ Bash(sudo *)").Press("up", "up").Sees("[in effect]")
}

func TestAPreviewLeadsWithWhatGetsLooser(t *testing.T) {
	var allowed []string
	for i := range 40 {
		allowed = append(allowed, fmt.Sprintf(`"Bash(job%d)"`, i))
	}
	u := withSettings(t, `{"permissions": {"allow": [`+strings.Join(allowed, ",\n")+`],
"deny": ["Bash(sudo *)", "Read(~/.ssh/**)"]}}`)
	u.Press("V", "x").Sees("Remove 2 deny and 40 allow rules. │ │ │ │ ! Looser",
		"without Bash(sudo *)", "without Read(~/.ssh/**)")
}

func TestAPreviewSaysWhatGetsLooserForOthers(t *testing.T) {
	find(demo(t), "deny .env").Press("m").Type("user").Press("enter").Sees("! Looser for others who have this project")
	find(demo(t), "deny aws").Press("m").Type("project").Press("enter").Sees("to project settings",
		"! Looser in your other projects", "aws")
}

func TestWhatIfShowsTheVerdictChange(t *testing.T) {
	u := find(demo(t), "deny aws").Press(" ").Sees("switched off", "aws s3 ls denied → ✓ allowed by Bash(aws s3 ls)")
	u.Press(" ").SeesNo("WHAT IF").Press("s").Sees("you switched its scope off").Press("s", "esc")
	u.Press("a").Sees("deny [ask] allow").Press("tab", "tab").Type("Bash(git commit *)").
		Sees("Try [deny] ask allow in project", "allowed → ✗ denied").Golden("trying")
	u.Press("enter").Sees("▶ Bash(git commit *) trying project", "w write").Press("w").Sees(`+ "Bash(git commit *)"`)
}

func TestFixSaysWhatItChanges(t *testing.T) {
	demo(t).Press("tab", "f").Sees("trailing commas", "`docker compose exec web any-command`: asks → allowed",
		`+ "Bash(docker compose *)"`)
}

func TestSeveralRulesAtOnce(t *testing.T) {
	u := withSettings(t, `{"permissions": {"allow": [
"Bash(go test ./a)",
"Bash(gh:*)",
"Bash(gh pr view *)",
"Bash(timeout 9 go test ./b)",
"Bash(go get x)"
]}}`)
	u.Press("b", "g").Sees("▶ go 3 rules", "gh 2 rules").Press("v").Sees("3 rules selected", "● allow Bash(go get x)")
	u.Press("f").Sees("Merge 2 one-offs into general rules", `+"Bash(go test *)"`, "asks → allowed").Press("esc")
	u.Press("x").Sees("Remove 3 allow rules.", "allowed → asks").Press("esc")
	u.Press("m", "down", "enter").Sees("Move 3 allow rules to user settings.").Press("esc", "esc").SeesNo("selected")
	find(u, "go get").Press("V").Sees("1 rule selected").Press("f").Sees("No two of these").Press("V", "esc")
	find(u, "destructive").Press("f").Sees("Remove 1 risky rule", `-"Bash(gh:*)"`)
}

func TestAFarClientIsNamed(t *testing.T) {
	withSettings(t, "{}").Send(view.Recorded{Client: "1.0.0"}).Press("tab", "tab").
		Sees("Your latest session ran Claude Code 1.0.0")
}

func TestManagedRulesStay(t *testing.T) {
	find(demo(t), "sudo").Press("x").Sees("managed settings are never written").Press("m").SeesNo("which settings")
}

func TestCredentialsAreMasked(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	u := withSettings(t, `{"permissions": {"allow": ["Bash(login `+token+` \u001b[2J)"]}}`).Resize(240, 40)
	for _, key := range []string{"tab", "f", "esc"} {
		u.Sees("[masked]").SeesNo("a1B2", "\x1b[2J").Press(key)
	}
}

func TestMoveWritesBothFiles(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_STATE_HOME"} {
		t.Setenv(name, home)
	}
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	shop := filepath.Join(home, "shop")
	if err := os.MkdirAll(filepath.Join(shop, ".claude"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(shop, ".claude", "settings.json"),
		[]byte(`{"permissions": {"deny": ["Read(/vault/**)"]}}`), 0o644); err != nil {
		t.Fatal(err)
	}
	host, err := settings.System(shop)
	if err != nil {
		t.Fatal(err)
	}
	u := find(start(t, tui.Options{Host: host}), "vault").Press("m").
		Sees("Move the deny rule Read(/vault/**) to", "▶ local: yours")
	u.Press("u", "s", "enter").Sees("Read(~/shop/vault/**) names the same files.")
	u.Press("y").Sees("▶ Read(~/shop/vault/**) user", "~/.claude/settings.json:4").SeesNo("Read(/vault/**)")
	u.Press("u").Sees("Take back the edit", "That removes").Press("y").Sees("Read(/vault/**) project").
		SeesNo("Read(~/shop")
	u.Press("u").Sees("there is no edit")
}

func BenchmarkKeys(b *testing.B) {
	texts := make([]string, 10_000)
	for i := range texts {
		texts[i] = fmt.Sprintf(`"Bash(tool%d run *)"`, i)
	}
	for name, keys := range map[string][]string{"move": {"j"}, "switch": {" "}, "search": {"/", "7", "esc"}} {
		b.Run(name, func(b *testing.B) {
			u := withSettings(b, `{"permissions": {"allow": [`+strings.Join(texts, ",\n")+`]}}`).Resize(150, 42)
			u.Press("down")
			for b.Loop() {
				u.Press(keys...)
			}
		})
	}
}
