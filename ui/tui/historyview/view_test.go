package historyview_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatewalk/internal/dev/tuitest"
	"gatewalk/settings"
	"gatewalk/ui/layout"
	"gatewalk/ui/tui"
)

func inDemo(t *testing.T) *tuitest.User {
	options := tuitest.Demo(t)
	options.View = "History"
	return tuitest.Start(t, options)
}

func TestGoldenScreens(t *testing.T) {
	for _, size := range [][2]int{{40, 12}, {80, 24}, {120, 36}} {
		inDemo(t).Resize(size[0], size[1]).Golden(fmt.Sprintf("calls-%dx%d", size[0], size[1]))
	}
	inDemo(t).Press("tab", "/").Type("npm").Golden("search")
	inDemo(t).Press("left").Golden("tidy-80x24").Resize(150, 42).Golden("tidy-150x42")
}

func TestAnyWindowWillDo(t *testing.T) {
	user := inDemo(t)
	for range 3 {
		for size := 1; size < 30; size++ {
			for line := range strings.Lines(user.Resize(3*size, size).Screen()) {
				if layout.Width(line) > 3*size {
					t.Fatalf("too wide for %d: %s", 3*size, line)
				}
			}
		}
		user.Press("tab")
	}
}

func TestACallOpensInTheWalk(t *testing.T) {
	inDemo(t).Press("/").Type("git push").Press("enter").Sees("It prompted, and was approved").SeesNo("aws s3 ls").
		Press("enter").Wait().Sees("❯ git push origin main", "Claude Code tried this", "asked, approved")
}

func TestARunningClientIsFollowed(t *testing.T) {
	root := t.TempDir()
	folder := filepath.Join(root, "home/me/.claude/projects/-home-me-shop")
	for _, dir := range []string{folder, filepath.Join(root, "home/me/shop")} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	transcript, err := os.Create(filepath.Join(folder, "session.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer transcript.Close()
	call := func(n int) {
		fmt.Fprintf(transcript, `{"type":"assistant","permissionMode":"default","cwd":"/home/me/shop",`+
			`"timestamp":"2026-03-12T14:0%d:00Z","message":{"content":[{"type":"tool_use","id":"%[1]d",`+
			`"name":"Bash","input":{"command":"go test ./%[1]d"}}]}}`+"\n", n)
	}
	approve := func(n int) {
		fmt.Fprintf(transcript, `{"type":"user","message":{"content":[{"tool_use_id":"%d"}]},`+
			`"permissionDecision":{"decision":"accept","source":"user_temporary"}}`+"\n", n)
	}

	host := settings.Under(root, "/home/me/shop", map[string]string{"HOME": "/home/me"})
	user := tuitest.Start(t, tui.Options{Host: host, Query: settings.Query{Trust: new(true)}, View: "History"})
	user.Await().Sees("no call in this project yet", "● live")
	call(1)
	user.Await().Sees("go test ./1 no result")
	approve(1)
	call(2)
	approve(2)
	user.Await().Sees("go test ./1 asked, approved", "2 calls recorded").SeesNo("no result yet")
	user.Press("left").Sees("+ Bash(go test *) saves 2 prompts").Press("w").
		Sees("settings.local.json", `"Bash(go test *)"`)

	call(3)
	fmt.Fprintln(transcript, `{"type":"user","message":{"content":[{"tool_use_id":"3","is_error":true,`+
		`"content":"Claude requested permissions to use Bash, but you haven't granted it yet."}]}}`)
	user.Press("esc", "right").Await().Press("home").Sees("go test ./3 nobody to ask").Press("enter").Wait().
		Sees("ctrl+p adds -p")
}

func TestAGroupOfThePlanCanBeSwitchedOffAndOpened(t *testing.T) {
	user := inDemo(t).Press("left").Sees("a trailing comma").Press("space").Sees("Prompts 10 → 4", "[x] Add 2 rules")
	user.Press("space").Sees("Prompts 10 → 10", "[ ] Add 2 rules").SeesNo("preview and write")
	user.Press("right", "left").Sees("Prompts 10 → 10").Press("space", "w").Sees("Preview", `+ "Bash(go test *)"`)
	user.Press("esc", "down", "enter").Sees("╭─ What still prompts: 4", "You have declined")
}
