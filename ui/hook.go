package ui

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"gatewalk/internal/history"
	"gatewalk/internal/hook"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/rules/shell"
	"gatewalk/settings"
	"gatewalk/settings/edit"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
)

const (
	hookName = "hook"
	// hookPatience is how long the hook may hold the session up.
	hookPatience = 1500 * time.Millisecond
)

func hookCommand(in *invocation) *cobra.Command {
	var install, uninstall, yes bool
	cmd := &cobra.Command{
		Use:   hookName + " [flags] [-- CLAUDE-FLAGS]",
		Short: "Explain refusals inside Claude Code",
		Long: `As a PostToolBatch hook, put two lines under a call that was refused, or that
the sandbox blocked: the cause, its file and line, and the best fix. It never
decides, and is otherwise silent.

The exit code is 0 whatever happens, or 1 if --install or --uninstall does not
write its edit.`,
		Example: `  gatewalk hook --install
  gatewalk hook --uninstall --yes`,
		Args:              cobra.NoArgs,
		PersistentPreRunE: func(*cobra.Command, []string) error { return nil }, // The input names the folder.
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case install || uninstall:
				err := in.editHook(install, yes)
				if err != nil && !errors.Is(err, exitFailed) {
					in.notice(err.Error())
					return exitFailed
				}
				return err
			case term.IsTerminal(os.Stdin.Fd()):
				return cmd.Help()
			}
			in.answerHook()
			return nil
		},
	}
	cmd.Flags().BoolVar(&install, "install", false, "add the hook to your user settings, after a preview")
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "take the hook out of your user settings, after a preview")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "write without asking")
	cmd.MarkFlagsMutuallyExclusive("install", "uninstall")
	return cmd
}

// answerHook prints what there is to say about the batch on standard input, or nothing.
func (in *invocation) answerHook() {
	// What cannot be recovered from would exit with 2, and the client would end the turn.
	debug.SetTraceback("crash")
	if answer := within(hookPatience, in.hookAnswer, func() { os.Exit(0) }); answer != "" {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = os.Stdout.WriteString(answer + "\n") // There is nobody else to tell.
	}
}

// within returns the result of some work, or "" if it panics or outlasts a limit. At that limit it
// calls giveUp, on another goroutine: the work stays on this one, whose stack is large already.
func within(limit time.Duration, work func() string, giveUp func()) (result string) {
	watch := time.AfterFunc(limit, giveUp)
	defer func() {
		if inTime := watch.Stop(); recover() != nil || !inTime {
			result = ""
		}
	}()
	return work()
}

func (in *invocation) hookAnswer() string {
	text, err := readInput(rules.MaxCallSize)
	if err != nil {
		_, _ = io.Copy(io.Discard, os.Stdin) // Or the client's write would fail.
		return ""
	}
	batch := hook.Parse(text, history.EntryOf(os.Getenv("CLAUDE_CODE_ENTRYPOINT")))
	if !in.demo {
		in.dir = cmp.Or(in.dir, os.Getenv("CLAUDE_PROJECT_DIR"), batch.Folder)
	}
	if len(batch.Suspects) == 0 || in.prepare() != nil {
		return ""
	}
	refusals, _ := batch.Replay(in.host, in.query) // There is nobody to tell of an error.
	output := report.NewHookOutput(refusals)
	if output.ForPerson == "" {
		return ""
	}
	answer, _ := json.Marshal(output) // It holds only strings.
	return safe.JSON(string(answer))
}

// editHook adds the hook to the user's settings, or takes it out.
func (in *invocation) editHook(install, yes bool) error {
	if err := in.prepare(); err != nil {
		return err
	}
	p, err := settings.Load(in.host, in.query)
	if err != nil {
		return err
	}
	user := p.DraftValue("", "", rules.User).Source
	where := p.Where(rules.Position{File: user.File})
	command, idle, done := "", "The hook is not in "+where+".", "The hook is removed."
	inPlugin := func(s rules.Start) bool { return s.Own && s.Off == "" && s.Source.Plugin != "" }
	switch {
	case slices.ContainsFunc(p.Runs(), inPlugin):
		// A second hook would say everything twice, so an earlier entry is only taken out.
		idle = "The gatewalk plugin runs the hook. To stop that: claude plugin disable gatewalk"
		done = "The hook is removed from " + where + ". " + idle
	case install:
		if command, err = ownHookCommand(p.Place()); err != nil {
			return err
		}
		idle = "The hook is in " + where + " already."
		done = "Claude Code will now say why a call was refused. To stop that: gatewalk hook --uninstall"
		if status := p.HookStatus(rules.Hook{Source: user}); !status.Active() {
			done = "The hook does not run here, because " + status.Why + "."
			idle += " " + done
		}
	}
	plan, err := edit.OwnHook(user, command)
	if err != nil {
		return err
	}
	d := in.newDialogue(yes)
	if plan.Empty() {
		done = idle
	} else if !d.confirm(plan) {
		return exitFailed
	} else if err := d.write(plan); err != nil {
		return err
	}
	d.tell(theme.Plain, done)
	return nil
}

// ownHookCommand spells the hook for the client's shell. The path is absolute, because the client
// may have another PATH; it is the one on PATH if that is this program, because that outlasts an upgrade.
func ownHookCommand(place rules.Place) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("gatewalk"); err == nil && settings.IsThisProgram(onPath) {
		program = onPath
	}
	command := shell.Spell(filepath.ToSlash(program), hookName)
	if place.NoBash && command[0] == '\'' {
		command = "& " + command // PowerShell would print a quoted word.
	}
	return command, nil
}
