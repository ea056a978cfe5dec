// Package ui is gatewalk's command line. Each command has a file; none decides anything.
package ui

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gatewalk/internal/text/safe"
	"gatewalk/internal/text/secret"
	"gatewalk/rules"
)

// version is set by the release build.
var version string

// exitCode is the error by which a command that has said all it has to say sets its exit code.
type exitCode int

// The exit codes other than 0.
const (
	exitFailed     exitCode = 1 // A denial, a failed expectation, a lint error, a loosening.
	exitError      exitCode = 2
	exitAsk        exitCode = 3
	exitClassifier exitCode = 4
)

func (c exitCode) Error() string { return "exit code " + strconv.Itoa(int(c)) }

// Run carries out a command line and returns its exit code.
func Run(args []string) int {
	in := &invocation{out: bufio.NewWriter(os.Stdout)}
	root := rootCommand(in)
	root.SetArgs(joinPID(in.takeClaudeLine(args)))
	cmd, err := root.ExecuteC()
	if flushErr := in.out.Flush(); flushErr != nil {
		err = flushErr
	}
	switch code, isCode := errors.AsType[exitCode](err); {
	case err == nil:
		return 0
	case isCode:
		return int(code)
	case !isClosedPipe(err):
		secret.RememberFlags(args, strings.Fields(err.Error())) // An error quotes single arguments, and parts of them.
		fmt.Fprintln(os.Stderr, "gatewalk:", strings.Join(errorLines(err), "\n"))
	}
	// To the client, a hook's 2 blocks the call. An unknown flag before the command's name takes that for its value.
	if cmd.Name() == hookName || cmd == root && slices.Contains(args, hookName) {
		return 0
	}
	return int(exitError)
}

// errorLines words an error. Only [errors.Join] starts a new line: a line break within a message comes
// from a name, and is shown escaped.
func errorLines(err error) []string {
	var lines []string
	if joined, ok := err.(interface{ Unwrap() []error }); ok && errors.Join(joined.Unwrap()...).Error() == err.Error() {
		for _, part := range joined.Unwrap() {
			lines = append(lines, errorLines(part)...)
		}
		return lines
	}
	return []string{safe.Line(err.Error())}
}

// Command returns the tree of commands, from which a release makes its man pages.
func Command() *cobra.Command { return rootCommand(&invocation{}) }

func rootCommand(in *invocation) *cobra.Command {
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // A double click on Windows opens the explorer.
	root := &cobra.Command{
		Use:   "gatewalk [COMMAND | CALL] [flags] [-- CLAUDE-FLAGS]",
		Short: "See what Claude Code will do with a tool call, and which line of which file decides it",
		Long: `See what Claude Code will do with a tool call, and which line of which file
decides it.

With no command, gatewalk opens the explorer; without a terminal, it runs check.
Everything after -- is a claude command line. gatewalk never runs the call.`,
		Example: `  gatewalk --demo
  gatewalk check 'git push origin main'
  gatewalk rules -- -p --allowedTools WebSearch`,
		Version:           buildVersion() + ", measured against Claude Code " + rules.ClientVersion,
		Args:              oneCall,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              in.explore,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := in.prepare(); err != nil {
				return err
			}
			return in.checkFrom(cmd.Name() == "diff")
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if _, isUnknown := errors.AsType[*pflag.NotExistError](err); !isUnknown {
			return err
		}
		return errors.Join(err, fmt.Errorf("quote a call, and put claude's flags after --; see %s --help", cmd.CommandPath()))
	})
	in.addFlags(root)
	root.SetUsageFunc(printUsage)
	addJob(root, "Why was this denied?", checkCommand(in), whyCommand(in), hookCommand(in))
	addJob(root, "What do my settings add up to?",
		rulesCommand(in), lintCommand(in), tidyCommand(in), protectCommand(in), undoCommand(in))
	addJob(root, "How do I teach it, and keep it from slipping?", learnCommand(in), testCommand(in), diffCommand(in))
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "(development build)"
}

// oneCall refuses a call in several words: joining them would lose the quotes that the shell took,
// and the verdict can depend on those.
func oneCall(cmd *cobra.Command, args []string) error {
	if len(args) <= 1 {
		return nil
	}
	if meant := meantCommand(cmd, args[0]); meant != "" {
		return noSuchCommand(args[0], meant)
	}
	return fmt.Errorf("a call is one argument, so quote it: %s '%s'", cmd.CommandPath(), strings.Join(args, " "))
}

func noSuchCommand(word, meant string) error {
	return fmt.Errorf("there is no command %q; did you mean gatewalk %s?", word, meant)
}

// otherNames are what people try, from other tools, for each command. None is a common program.
var otherNames = []struct{ words, meant string }{
	{"init", "test --init"},
	{"explain eval evaluate try simulate", "check CALL"},
	{"list show status settings permissions config", "rules"},
	{"validate verify doctor audit scan", "lint"},
	{"fix", "lint --fix"},
	{"clean cleanup prune", "tidy"},
	{"revert restore rollback", "undo"},
	{"log logs denied denials", "why"},
	{"compare changes", "diff"},
	{"tutorial lessons", "learn"},
	{"version", "--version"},
	{"demo", "--demo"},
}

// meantCommand returns the subcommand that a word nearly spells or stands for, or "".
func meantCommand(cmd *cobra.Command, word string) string {
	for _, row := range otherNames {
		if !cmd.HasParent() && slices.Contains(strings.Fields(row.words), word) {
			return row.meant
		}
	}
	cmd.SuggestionsMinimumDistance = (len(word) + 1) / 3
	if near := cmd.SuggestionsFor(word); len(near) > 0 && len(word) > 3 {
		return near[0]
	}
	return ""
}
