package ui

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"gatewalk/rules"
	"gatewalk/rules/advice/lint"
	"gatewalk/ui/report"
)

type lintOptions struct{ fix, yes, all, sarif bool }

func lintCommand(in *invocation) *cobra.Command {
	var options lintOptions
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Find rules that do not do what they seem to",
		Long: `Find rules that do not do what they seem to. After --, check a claude command line too.

--fix removes duplicates, covered rules and dead allow rules, where that changes no verdict in any
mode, for anyone. It then offers the repairs that do change verdicts, one by one.

The exit code is 1 if there is an error, and 0 for warnings and notes.`,
		Example: `  gatewalk lint
  gatewalk lint --fix
  gatewalk lint -- -p --allowedTools WebSearch`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return in.lint(options) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.fix, "fix", false, "show a diff of what can be fixed, and ask before writing it")
	flags.BoolVarP(&options.yes, "yes", "y", false, "with --fix: write what changes no verdict without asking, and nothing else")
	flags.BoolVar(&options.all, "all", false, "show every finding in full, repeats too")
	flags.BoolVar(&options.sarif, "sarif", false, "answer in SARIF, for code scanning")
	return cmd
}

func (in *invocation) lint(options lintOptions) error {
	switch {
	case options.yes && !options.fix:
		return errors.New("--yes goes with --fix")
	case options.sarif && in.json:
		return errors.New("choose one of --json and --sarif")
	}
	in.query.Everything = true
	p, found, err := in.findings()
	if err == nil && options.fix {
		p, found, err = in.newFixer(options).run(p, found)
	}
	switch {
	case err != nil:
	case in.json:
		err = in.printJSON(report.NewLintJSON(p, found))
	case options.sarif:
		err = in.printJSON(report.NewSARIF(found, cmp.Or(in.host.Root(), in.host.Dir), p.Home(rules.Project).File, buildVersion()))
	default:
		report.WriteFindings(in.out, p, found, textWidth(), options.all)
	}
	if err == nil && len(found) > 0 && found[0].Check.Severity() == lint.Error {
		return exitFailed
	}
	return err
}

// findings reads the settings and lints them.
func (in *invocation) findings() (*rules.Policy, []lint.Finding, error) {
	p, err := in.policy()
	if err != nil {
		return nil, nil, err
	}
	return p, lint.Join(lint.Run(p), in.workflowFindings()), nil
}
