package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"gatewalk/internal/expect"
	"gatewalk/rules"
	"gatewalk/rules/advice/lint"
	"gatewalk/rules/keys"
	"gatewalk/settings"
	"gatewalk/ui"
	"gatewalk/ui/demo"
	"gatewalk/ui/tui"
	"gatewalk/ui/tui/view"
)

// TestDocs checks the examples in the manual, by the language of their code blocks:
//
//	console      a "$ gatewalk … --demo" line is run, and must print the lines below it, where "..."
//	             stands for any lines; other gatewalk lines are checked as for sh
//	sh, yaml     each gatewalk command must be one that gatewalk accepts
//	permissions  it must be a well-formed expectation file
func TestDocs(t *testing.T) {
	blocks := regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			for _, block := range blocks.FindAllStringSubmatch(readPage(t, page), -1) {
				checkBlock(t, block[1], block[2])
			}
		})
	}
}

func pages(t *testing.T) []string {
	t.Helper()
	manual, err := filepath.Glob(filepath.Join("docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	return append(manual, "README.md", "CHANGELOG.md")
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func checkBlock(t *testing.T, language, text string) {
	switch language {
	case "console":
		for _, example := range strings.Split("\n"+text, "\n$ ")[1:] {
			line, want, _ := strings.Cut(example, "\n")
			for _, args := range commandsIn(t, line) {
				if checkUsage(t, args); strings.Contains(line, " --demo") && strings.TrimSpace(want) != "" {
					checkOutput(t, args, want)
				}
			}
		}
	case "sh":
		for _, args := range commandsIn(t, text) {
			checkUsage(t, args)
		}
	case "yaml":
		for _, line := range regexp.MustCompile(`(?m)^[ -]*(?:run: )?(gatewalk .*)$`).FindAllStringSubmatch(text, -1) {
			checkBlock(t, "sh", line[1])
		}
	case "permissions":
		if _, err := expect.Parse("example", text); err != nil {
			t.Error(err)
		}
	}
}

// commandsIn returns the arguments of each gatewalk command in a script.
func commandsIn(t *testing.T, script string) [][]string {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Errorf("%v in:\n%s", err, script)
		return nil
	}
	var commands [][]string
	config := &expand.Config{Env: expand.FuncEnviron(func(string) string { return "x" })}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "gatewalk" {
			args, err := expand.Fields(config, call.Args[1:]...)
			if err != nil {
				t.Error(err)
			}
			commands = append(commands, args)
		}
	}
	return commands
}

func checkUsage(t *testing.T, args []string) {
	t.Helper()
	root := ui.Command()
	root.InitDefaultCompletionCmd()
	cmd, rest, err := root.Find(args)
	if err != nil {
		t.Fatal(err)
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	err = cmd.ParseFlags(rest)
	words := cmd.Flags().Args()
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		launch, bad := settings.ParseLaunch(words[dash:])
		if err, words = errors.Join(err, bad), words[:dash]; len(launch.Unknown) > 0 {
			t.Errorf("gatewalk %q: unknown claude flags %q", args, launch.Unknown)
		}
	}
	if err = errors.Join(err, cmd.ValidateArgs(words)); err != nil {
		t.Errorf("gatewalk %q: %v", args, err)
	}
}

// checkOutput does not mind how lines are wrapped or padded.
func checkOutput(t *testing.T, args []string, want string) {
	t.Helper()
	got, err := exec.Command("gatewalk", args...).CombinedOutput() // TestMain has put it on the PATH.
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	parts := regexp.MustCompile(`(?m)^ *\.\.\.$`).Split(want, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(squeeze(part))
	}
	if !regexp.MustCompile("^" + strings.Join(parts, ".*") + "$").MatchString(squeeze(string(got))) {
		t.Errorf("gatewalk %q prints:\n%s\nThe manual has:\n%s", args, got, want)
	}
}

func TestEveryFlagIsInTheManualAndHelpExamplesAreValid(t *testing.T) {
	manual := readPage(t, filepath.Join("docs", "commands.md"))
	root := ui.Command()
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		checkBlock(t, "sh", cmd.Example)
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !strings.Contains(manual, "--"+flag.Name) {
				t.Errorf("docs/commands.md lacks %s --%s", cmd.CommandPath(), flag.Name)
			}
		})
	}
}

func TestDocsLinkToWhatExists(t *testing.T) {
	links := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	for _, page := range pages(t) {
		for _, link := range links.FindAllStringSubmatch(readPage(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if text := readPage(t, target); anchor != "" && !slices.Contains(anchors(text), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, target)
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(page string) []string {
	var names []string
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		name := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

// TestDocsHaveTodaysTables checks the parts of the manual that are made from data. With -update it writes them.
func TestDocsHaveTodaysTables(t *testing.T) {
	for _, table := range []struct{ page, name, text string }{
		{"explorer.md", "keys", keyTables(t)},
		{"lint.md", "checks", checkTables()},
		{"sources.md", "helpers", helperList()},
	} {
		page, start := filepath.Join("docs", table.page), "<!-- generated: "+table.name+" -->\n"
		before, rest, _ := strings.Cut(readPage(t, page), start)
		got, after, found := strings.Cut(rest, "\n<!-- end -->")
		switch {
		case !found:
			t.Errorf("%s has no place for the %s", page, table.name)
		case *update:
			if err := os.WriteFile(page, []byte(before+start+table.text+"\n<!-- end -->"+after), 0o644); err != nil {
				t.Error(err)
			}
		case got != table.text:
			t.Errorf("the %s in %s are out of date; run go test -run Tables -update", table.name, page)
		}
	}
}

func keyTables(t *testing.T) string {
	t.Helper()
	model, err := tui.New(tui.Options{Host: demo.Host(), Example: demo.Name})
	if err != nil {
		t.Fatal(err)
	}
	// The page says in a few sentences what these keys do.
	movement := strings.Fields("enter esc tab up down left right / 1 2 3 4")
	var text strings.Builder
	for _, section := range model.Sections() {
		var rows strings.Builder
		for _, action := range section.Actions {
			if action.Does != "" && !slices.Contains(movement, action.Keys()[0]) {
				fmt.Fprintf(&rows, "| `%s` | %s |\n", view.KeyName(strings.Join(action.Keys(), "` `")), action.Does)
			}
		}
		if rows.Len() > 0 {
			fmt.Fprintf(&text, "\n| %s | |\n| --- | --- |\n%s", section.Title, rows.String())
		}
	}
	return text.String()
}

func checkTables() string {
	var text strings.Builder
	for severity, title := range []string{lint.Error: "Errors", lint.Warning: "Warnings", lint.Note: "Notes"} {
		fmt.Fprintf(&text, "\n| %s | |\n| --- | --- |\n", title)
		for _, check := range lint.Checks() {
			if int(check.Severity()) == severity {
				fmt.Fprintf(&text, "| `%s` | %s |\n", check, check.Title())
			}
		}
	}
	return text.String()
}

func helperList() string {
	text := "\n"
	for _, kind := range []rules.RunKind{rules.HelperRun, rules.InterfaceRun} {
		var paths []string
		for _, row := range keys.All() {
			if row.Runs == string(kind) {
				paths = append(paths, row.Path)
			}
		}
		text += fmt.Sprintf("- `%s`: `%s`.\n", kind, strings.Join(paths, "`, `"))
	}
	return text
}
