package explore_test

import (
	"strings"
	"testing"

	"gatewalk/rules"
	"gatewalk/settings"
	"gatewalk/ui/tui"
	"gatewalk/ui/tui/tuitest"
	"gatewalk/ui/tui/view"
)

func demo(t *testing.T) *tuitest.User {
	t.Helper()
	return tuitest.Start(t, tuitest.Demo(t)).Wait()
}

// withSettings opens the app on a machine whose only settings are the user's.
func withSettings(t testing.TB, text string) *tuitest.User {
	t.Helper()
	return tuitest.Start(t, optionsFor(text))
}

func optionsFor(text string) tui.Options {
	files := map[string]string{"/home/me/app/": ""}
	if text != "" {
		files["/home/me/.claude/settings.json"] = text
	}
	return tui.Options{
		Host:  settings.InMemory(files, "/home/me/app", map[string]string{"HOME": "/home/me"}),
		Query: settings.Query{Question: rules.Question{DefaultMode: rules.Manual}},
	}
}

// selectRow moves down the list to the first row that holds a text.
func selectRow(t *testing.T, u *tuitest.User, text string) *tuitest.User {
	t.Helper()
	for range 20 {
		u.Press("down")
		for line := range strings.Lines(u.Screen()) {
			if strings.HasPrefix(line, "│▶") && strings.Contains(strings.Split(line, "│")[1], text) {
				return u
			}
		}
	}
	t.Fatalf("no row holds %q:\n%s", text, u.Screen())
	return u
}

func TestADenyRuleBeatsAMoreSpecificAllowRule(t *testing.T) {
	demo(t).Press("ctrl+u").Type("aws s3 ls").
		Sees("✗ DENIED by Bash(aws *) user · ~/.claude/settings.json:4").
		Sees("deny Bash(aws *) user:4 wins", "allow Bash(aws s3 ls) project:5 deny wins").
		Sees(`▶ 4 "Bash(aws *)",`, "denied in all six modes")
}

func TestTheVerdictDoesNotWaitForTheWalk(t *testing.T) {
	u := demo(t).Press("ctrl+u").Paste("git push origin main")
	u.Sees("? ASKS by Bash(git push *)").SeesNo("─?")
	u.Wait().Sees("─?")
}

func TestHalfTypedInputIsNeverAnError(t *testing.T) {
	for _, text := range []string{`echo "a $(ls | (cat`, "Read(.en", `{"tool_name": "Read", "tool_input": {"file_path": ".env"}}`, "mcp__github__x", "https://a"} {
		u := demo(t).Press("ctrl+u")
		for _, r := range text {
			if screen := u.Type(string(r)).Screen(); !strings.Contains(screen, "Rules that bear") && !strings.Contains(screen, "No verdict yet") {
				t.Fatalf("while typing %s:\n%s", text, screen)
			}
		}
	}
}

func TestLettersAreTypedUntilEscape(t *testing.T) {
	u := demo(t).Press("ctrl+u").Type("q?1 e/w").Sees("❯ q?1 e/w")
	if u.Quit {
		t.Fatal("typing q quit the app")
	}
	if !u.Press("esc", "q").Quit {
		t.Fatal("q after esc did not quit")
	}
}

func TestSteppingThroughTheWalk(t *testing.T) {
	u := demo(t).Press("shift+right").Sees("Step 1 of 4. git status: No deny rule matches.")
	u.Press("down", "right", "right", "right").Sees("Step 4 of 4. aws s3 ls:")
	u.Press("left").Sees("Step 3 of 4.")
	u.Press("right", "right").SeesNo("Step ")

	u.Press("esc", "enter").Sees("Step 1 of 4.").Tick()
	u.Sees("Step 2 of 4.").Wait().SeesNo("Step ")
}

func TestSteppingStartsAtTheBeginningEvenWhileTheWalkRuns(t *testing.T) {
	tuitest.Start(t, tuitest.Demo(t)).Press("shift+right").Sees("Step 1 of 4.")
}

func TestAnAskRuleThatDeniesIsNamedAsOne(t *testing.T) {
	demo(t).Press("ctrl+p", "ctrl+u").Type("git push").Sees("✗ DENIED by the ask rule Bash(git push *)")
}

func TestTheSixModes(t *testing.T) {
	u := demo(t).Press("ctrl+u").Type("Edit(README.md)")
	u.Sees("? ASKS", "▶Manual acceptEdits plan auto dontAsk bypassPermissions", "? asks ✓ allowed", "Manual from project:19")
	u.Press("shift+tab").Sees("✓ ALLOWED", "▶acceptEdits", "trying acceptEdits mode")
	u.Press("ctrl+r").Sees("? ASKS").SeesNo("trying")
}

func TestADisabledModeIsSkipped(t *testing.T) {
	withSettings(t, `{"permissions": {"defaultMode": "dontAsk", "disableBypassPermissionsMode": "disable"}}`).
		Type("make").Sees("– disabled").Press("shift+tab").Sees("trying Manual mode")
}

func TestSwitchingARuleOffAndOnAgain(t *testing.T) {
	u := demo(t).Press("down", " ")
	u.Sees("✓ ALLOWED", "WHAT IF 1 change", "With the files as they are: ✗ denied", "▶ deny Bash(aws *) user:4 switched off")
	u.Press(" ").Sees("✗ DENIED").SeesNo("WHAT IF")
	u.Press(" ", "ctrl+r").Sees("✗ DENIED").SeesNo("WHAT IF")
}

func TestAWhatIfOutlastsNewFlags(t *testing.T) {
	demo(t).Press("down", " ", "ctrl+p").Sees("claude -p", "WHAT IF 1 change", "✓ ALLOWED")
}

func TestTryingAFix(t *testing.T) {
	u := withSettings(t, "{}").Type("cargo build").Sees("? ASKS", "To let it run:")
	selectRow(t, u, "fix").Press(" ").Sees("✓ ALLOWED", "what-if", "WHAT IF")
}

func TestTryingEachKindOfFixChangesTheVerdict(t *testing.T) {
	for _, c := range []struct{ flags, call, fix, sign string }{
		{"-p", "cargo build", "--allowedTools", "cargo build"},
		{"", "Edit(README.md)", "acceptEdits", "trying acceptEdits"},
		{"", "Read(/etc/claude-code/a.txt)", "--add-dir", "--add-dir /etc/claude-code"},
		{"--tools Read", "git status", "--tools", "--tools Read --tools Bash"},
	} {
		u := demo(t).Resize(200, 40).Press("ctrl+f", "ctrl+u").Type(c.flags).Press("enter", "ctrl+u").Type(c.call).SeesNo("✓ ALLOWED")
		selectRow(t, u, c.fix).Press(" ").Sees("✓ ALLOWED", c.sign)
	}
}

func TestRepairingABrokenFile(t *testing.T) {
	u := demo(t).Press("ctrl+u").Type("docker compose up").Sees("file broken")
	selectRow(t, u, "Repair").Press("enter").Sees(`- "Bash(docker compose *)",`, `+ "Bash(docker compose *)"`)
}

func TestANearMiss(t *testing.T) {
	u := demo(t).Press("ctrl+u").Type("make test").Sees("Bash(make) user:9 near miss", "Near miss:")
	selectRow(t, u, "near miss").Press(" ").Sees("✓ ALLOWED", "WHAT IF")
}

func TestACallThatSlipsPastADenyRuleCanBeStoppedOrLetRun(t *testing.T) {
	withSettings(t, `{"permissions": {"deny": ["Bash(terraform destroy)"]}}`).Resize(160, 40).
		Type("terraform destroy -auto-approve").Sees("? ASKS", "near miss", "stop Change", "→ ✗ denied", "fix Add", "→ ✓ allowed")
}

func TestANarrowListKeepsFixesWhole(t *testing.T) {
	u := demo(t).Press("ctrl+u").Type("make deploy").Sees("Add Bash(make deploy *) to allow │")
	selectRow(t, u, "Add Bash(make deploy)").Sees("Add Bash(make deploy) to allow in user settings → ✓ allowed")
	u.Press(" ").Sees("what-if wins").SeesNo(`"permissions"`)
}

func TestABrokenFileIsNotedOnAnyCall(t *testing.T) {
	demo(t).Resize(140, 40).Press("ctrl+u").Type("npm ci").Sees("note Nothing in .claude/settings.local.json is in effect")
}

func TestAWordThatNamesAKeyIsTyped(t *testing.T) {
	u := demo(t).Press("ctrl+u").Type("echo")
	for _, word := range []string{"up", "down", "tab", "enter", "esc", "ctrl+c"} {
		u.Press(" ").Paste(word)
	}
	u.Sees("❯ echo up down tab enter esc ctrl+c")
}

func TestWhatAStarConsumed(t *testing.T) {
	demo(t).Resize(200, 40).Press("down").Sees("* stands for “s3 ls”")
}

func TestAHookIsAnAssumptionThatCanBeChanged(t *testing.T) {
	u := withSettings(t, `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "./guard.sh"}]}]}}`)
	u.Type("ls").Sees("✓ ALLOWED", "hook ./guard.sh", "! The user hook")
	u.Press("down", "h", "h", "h").Sees("✗ DENIED", "hooks say deny")
	u.Press("h").Sees("✓ ALLOWED").SeesNo("hooks say")
}

func TestSupposingAnUntrustedFolder(t *testing.T) {
	demo(t).Press("ctrl+u").Type("npm run test").Sees("✓ ALLOWED").
		Press("down", "t").Sees("? ASKS", "as if untrusted", "project:6 untrusted").
		Press("ctrl+r").Sees("✓ ALLOWED").SeesNo("untrusted")
}

func TestCompletion(t *testing.T) {
	u := demo(t).Press("ctrl+u").Type("WebF").Sees("❯ WebF │", "tab: WebFetch(, or 1 more").Press("tab").Sees("❯ WebFetch( ")
	u.Press("tab").Sees("❯ WebFetch(https://github.com")
	u.Press("ctrl+u").Type("ls && npm r").Press("tab").Sees("❯ ls && npm run test │", "✓ ALLOWED")
}

func TestLogsFeedCompletionAndTheMode(t *testing.T) {
	u := demo(t).Send(view.Recorded{Tools: []string{"mcp__github__list_pulls"}, LastMode: rules.Plan})
	u.Press("ctrl+u").Type("mcp__github__l").Press("tab", "end").Sees("❯ mcp__github__list_pulls", "last used: plan")
}

func TestEarlierCallsComeBack(t *testing.T) {
	u := demo(t).Press("ctrl+u").Type("make").Press("enter", "ctrl+u").Type("ls -")
	u.Press("up").Sees("❯ make").Press("up", "up").Sees("❯ git status && aws s3 ls")
	u.Press("down").Sees("❯ make").Press("down").Sees("❯ ls -")
}

func TestAPasteKeepsItsLines(t *testing.T) {
	demo(t).Press("ctrl+u").Paste("git status\r\nsudo reboot\r\n").Sees("❯ git status↵sudo reboot │", "✗ DENIED by Bash(sudo *)")
}

func TestAnOpenedCallKeepsAllItsInput(t *testing.T) {
	u := withSettings(t, `{"permissions": {"deny": ["Bash(run_in_background:true)"]}}`)
	u.Send(view.OpenCall{Call: rules.NewCall("Bash", `{"command": "ls", "run_in_background": true}`)}).Sees("✗ DENIED")
	u.Type(" src").Sees("✓ ALLOWED")
}

func TestWithNothingTypedThereAreCallsToTry(t *testing.T) {
	demo(t).Press("ctrl+u").Sees("Calls to try", ".claude/settings.local.json", "✗ dropped: a trailing comma", "line 5").
		Press("down", "enter").Sees("Rules that bear").SeesNo("Calls to try")
}

func TestWithNoSettingsTheDemoIsOffered(t *testing.T) {
	u := withSettings(t, "").Sees("Where gatewalk looked", "~/.claude/settings.json missing", "ctrl+o")
	u.Press("ctrl+o").Sees("gatewalk demo", "✗ DENIED by Bash(aws *)")
	u.Press("ctrl+o").Sees("~/app $").SeesNo("Bash(aws *)")
}

func TestCredentialsAndEscapesNeverReachTheScreen(t *testing.T) {
	token := "ghp_" + strings.Repeat("Zq7x", 9)
	u := withSettings(t, `{"env": {"API_KEY":
"hunter2hunter2"},
"permissions": {"allow": ["Bash(deploy --token `+token+` *)",
"Bash(deploy * \u001b[31m *)", "Bash(deploy *)", "Bash(deploy --token ghp_*)"]}, "x": "`+"\u009b31m"+`"}`).Resize(160, 40)
	check := func() {
		t.Helper()
		u.SeesNo("Zq7x", "hunter2", "\x1b", "\u009b", "\a")
	}
	u.Type("dep")
	check()
	u.Press("ctrl+u").Paste("deploy --token "+token+" \x1b[31m \a").Sees("API_KEY", `\x1b[31m`)
	for _, key := range strings.Fields("enter left left ctrl+left ctrl+left ctrl+left right right down down down down down enter esc ctrl+u") {
		check()
		u.Press(key)
	}
	check()
}

func TestAdviceOnALongScriptCatchesUpWithTheTyping(t *testing.T) {
	script := "make " + strings.Repeat("target ", 200) + "&& cargo b"
	typed := func() *tuitest.User { return withSettings(t, "").Resize(120, 40).Paste(script).Wait().Type("uild") }
	pasted := func() *tuitest.User { return withSettings(t, "").Resize(120, 40).Paste(script + "uild").Wait() }

	if got, want := typed().Wait().Screen(), pasted().Screen(); got != want {
		t.Errorf("after a pause:\n%s\nwant:\n%s", got, want)
	}
	if got, want := typed().Press("down").Screen(), pasted().Press("down").Screen(); got != want {
		t.Errorf("in the list:\n%s\nwant:\n%s", got, want)
	}
	typed().Sees("cargo build ──").SeesNo("Bash(cargo build")
	pasted().Sees("Bash(cargo build")
	withSettings(t, `{"permissions": {"deny": ["Bash(cargo build)"]}}`).Paste(script).Type("uild").Sees("✗ DENIED", "denied in all six modes")
}

func TestAToolWithoutItsInputHasNoVerdictYet(t *testing.T) {
	u := demo(t).Press("ctrl+u")
	for _, key := range []string{"Read", "(", ")"} {
		u.Type(key).Sees("No verdict yet: Read needs a path").SeesNo("ALLOWED")
	}
	u.Press("left").Type(".env").Sees("✗ DENIED")
	withSettings(t, `{"permissions": {"deny": ["WebFetch"]}}`).Type("WebFetch(").Sees("∅ HIDDEN")
}
