package tui_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gatewalk/rules"
	"gatewalk/settings"
	"gatewalk/ui/tui"
	"gatewalk/ui/tui/tuitest"
)

const denying = "{\n  \"permissions\": {\n    \"deny\": [\n      \"Bash(aws *)\",\n      \"Bash(gcloud *)\"\n    ]\n  }\n}\n"

// onDisk opens the app on a real project, and returns the path of the user's settings.
func onDisk(t *testing.T, call string) (*tuitest.User, string) {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_STATE_HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"} {
		t.Setenv(name, home)
	}
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, ".claude"))
	file := filepath.Join(home, ".claude", "settings.json")
	save(t, file, denying)
	host, err := settings.System(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	query := settings.Query{Question: rules.Question{DefaultMode: rules.Manual}}
	return tuitest.Start(t, tui.Options{Host: host, Query: query, Call: call}).Resize(200, 30), file
}

func save(t *testing.T, file, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, file, want string) {
	t.Helper()
	if got, err := os.ReadFile(file); err != nil || string(got) != want {
		t.Fatalf("%s holds %q (%v), want %q", file, got, err, want)
	}
}

func TestAChangeIsWrittenOnlyAfterItsPreviewIsConfirmed(t *testing.T) {
	u, file := onDisk(t, "aws s3 ls")
	u.Press("down", " ", "w").Sees("─ Preview", `- "Bash(aws *)",`, "y write it")
	u.Press("enter", "n").SeesNo("─ Preview")
	holds(t, file, denying)

	u.Press("w", "y").Sees("? ASKS", "backup").SeesNo("WHAT IF")
	holds(t, file, strings.Replace(denying, "      \"Bash(aws *)\",\n", "", 1))
}

func TestAFileThatChangesDuringThePreviewIsLeftAlone(t *testing.T) {
	u, file := onDisk(t, "aws s3 ls")
	u.Press("down", " ", "w")
	save(t, file, denying+"\n")
	u.Press("y").Sees("changed since it was read")
	holds(t, file, denying+"\n")
}

func TestTheDemoIsNeverWritten(t *testing.T) {
	u := tuitest.Start(t, tuitest.Demo(t)).Press("down", " ", "w")
	u.Sees("nothing can be written", `- "Bash(aws *)",`).SeesNo("write it")
	u.Press("y").Sees("Preview")
	u.Press("esc", "e").Sees("only in memory")
}

func TestOneKeyAddsAnExpectation(t *testing.T) {
	u, _ := onDisk(t, "aws s3 ls")
	u.Press("ctrl+t").Sees("permissions.test").Press("ctrl+t").Sees("already")
}

func TestEditingTheFlags(t *testing.T) {
	u := tuitest.Start(t, tuitest.Demo(t)).Resize(120, 30).Press("ctrl+u").Type("cargo build").Sees("? ASKS")
	u.Press("ctrl+p").Sees("claude -p --allowedTools WebSearch", "✗ DENIED", "nobody can be asked")

	u.Press("ctrl+f").Type("Bash(cargo *)").Press("enter").Sees("put each rule in quotes")
	u.Press("ctrl+w", "ctrl+w").Type("'Bash(cargo *)'").Press("enter").Sees("✓ ALLOWED by Bash(cargo *) the command line")

	u.Press("ctrl+f", "ctrl+u", "esc").Sees("✓ ALLOWED")
	u.Press("ctrl+p").SeesNo("claude -p")
	u.Press("ctrl+f").Type("--frobnicate").Press("enter").Sees("does not know --frobnicate")
}

func TestFlagsRunNothing(t *testing.T) {
	tuitest.Start(t, tuitest.Demo(t)).Press("ctrl+f").Type("$(date)").Press("enter").Sees("could not read these flags")
}

func TestHelpScrolls(t *testing.T) {
	tuitest.Start(t, tuitest.Demo(t)).Press("esc", "?").Sees("The keys that matter", "meets the gates in order", "lines 1–").
		Press("pgdown").SeesNo("meets the gates in order").
		Press("end", "down", "home").Sees("lines 1–").Press("down").Sees("lines 2–")
}

func TestEveryViewCanBeReachedWhileTyping(t *testing.T) {
	u := tuitest.Start(t, tuitest.Demo(t))
	views := tui.Sections()[1:]
	for i := range views {
		u.Press("ctrl+n").Sees(views[(i+1)%len(views)].Title + "]")
	}
	u.Press("alt+2").Sees(views[1].Title+"]").Press("1").Sees("[Explore]", "❯ git status")
}

func TestAFullHeaderStillSaysHowToEditTheFlags(t *testing.T) {
	u := tuitest.Start(t, tuitest.Demo(t))
	u.Press("ctrl+f").Type("-p --permission-mode acceptEdits --add-dir ../shared").Press("enter")
	u.Sees("$ claude --allowedTools", "… ctrl+f flags", "acceptEdits mode")
	u.Press("down", "h", "t", "shift+tab").Sees("$ claude", "ctrl+f flags", "trying plan mode")
	u.Resize(60, 18).Sees("$ claude", "ctrl+f flags", "plan mode")
}

// selectFix moves down to the fix that starts with some words.
func selectFix(t *testing.T, u *tuitest.User, words string) *tuitest.User {
	t.Helper()
	u.Press("down", "f")
	for range 4 {
		if regexp.MustCompile(`▶ \d ` + regexp.QuoteMeta(words)).MatchString(u.Screen()) {
			return u
		}
		u.Press("down")
	}
	t.Fatalf("no fix starts with %q:\n%s", words, u.Screen())
	return u
}

func TestEachKindOfFixCanBeTriedAndWritten(t *testing.T) {
	for _, c := range []struct{ call, fix, diff, after string }{
		{"cargo build", "Add Bash(cargo build", `"Bash(cargo build`, "✓ ALLOWED"},
		{"aws s3 ls", "Remove", `- "Bash(aws *)",`, "✓ ALLOWED"},
		{"(git status)", "Write it", "CLAUDE.md", "? ASKS"},
	} {
		t.Run(c.call, func(t *testing.T) {
			u, _ := onDisk(t, c.call)
			selectFix(t, u, c.fix).Press("space").Sees("✓ ALLOWED")
			u, _ = onDisk(t, c.call)
			selectFix(t, u, c.fix).Press("enter").Sees("Preview", c.diff).Press("y").Sees(c.after).SeesNo("Preview", "✗")
		})
	}
}
