package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"gatewalk/internal/expect"
	"gatewalk/settings"
	"gatewalk/ui"
)

// TestDocs checks the examples in the manual, by the language of their code blocks:
//
//	console      a "$ gatewalk … --demo" line is run, and must print the lines below it, where "..."
//	             stands for any lines; other gatewalk lines are checked as for sh
//	sh, yaml     each gatewalk command must be one that gatewalk accepts
//	permissions  it must be a well-formed expectation file
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join("docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	top, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	for _, page := range append(pages, top...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			for _, block := range blocks.FindAllStringSubmatch(readPage(t, page), -1) {
				checkBlock(t, block[1], block[2])
			}
		})
	}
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
