package ui

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"gatewalk/rules/advice/lint"
	"gatewalk/settings"
	"gatewalk/ui/report"
)

type lintOptions struct{ fix, yes, all, sarif, projects bool }

func lintCommand(in *invocation) *cobra.Command {
	var options lintOptions
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Find rules that do not do what they seem to",
		Long: `Find rules that do not do what they seem to. After --, check a claude command
line too.

--fix removes duplicates, covered rules and dead allow rules, where that changes
no verdict in any mode, for anyone. It then offers what does change verdicts:
repairs one by one, and the plan of gatewalk tidy. gatewalk undo takes an edit
back.

--projects checks every project that the client knows. With --fix, it offers to
move what is approved in many of them to your user settings.

The exit code is 1 if there is an error, and 0 for warnings and notes.`,
		Example: `  gatewalk lint
  gatewalk lint --fix
  gatewalk lint --projects
  gatewalk lint -- -p --allowedTools WebSearch`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return in.lint(options) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.fix, "fix", false, "show a diff of what can be fixed, and ask before writing it")
	flags.BoolVarP(&options.yes, "yes", "y", false,
		"with --fix: write what changes no verdict without asking, and nothing else")
	flags.BoolVar(&options.all, "all", false, "show every finding in full, repeats too")
	flags.BoolVar(&options.sarif, "sarif", false, "answer in SARIF, for code scanning")
	flags.BoolVar(&options.projects, "projects", false, projectsUsage)
	return cmd
}

func (in *invocation) lint(options lintOptions) error {
	switch {
	case options.yes && !options.fix:
		return errYesWithoutFix
	case options.sarif && in.json:
		return errors.New("choose one of --json and --sarif")
	case options.projects && options.sarif:
		return errors.New("SARIF is for one repository, so --projects does not take --sarif")
	case options.projects && options.yes:
		return errors.New("moving rules to user settings changes verdicts, so --projects does not take --yes")
	}
	in.json = in.json || options.sarif
	find := in.lintHere
	if options.projects {
		find = in.lintProjects
	}
	findings, err := find(options)
	if err != nil {
		return err
	}
	findings.All = options.all
	failed := len(findings.Found) > 0 && findings.Found[0].Check.Severity() == lint.Error
	if options.sarif {
		root := cmp.Or(in.host.Root(), in.host.Dir)
		return in.print(report.SARIF{Findings: findings, Root: root, Version: buildVersion()}, failed)
	}
	return in.print(findings, failed)
}

func (in *invocation) lintHere(options lintOptions) (report.Findings, error) {
	in.query.Everything, in.query.Offered = true, true
	findings, err := in.findings()
	if err != nil || !options.fix {
		return findings, err
	}
	f := fixer{dialogue: in.newDialogue(options.yes), Findings: findings, offered: map[string]bool{}}
	err = f.run()
	return f.Findings, err
}

// findings reads the settings and lints them.
func (in *invocation) findings() (report.Findings, error) {
	p, err := in.policy()
	if err != nil {
		return report.Findings{}, err
	}
	return report.Findings{Policy: p, Found: lint.Join(lint.Run(p), in.workflowFindings())}, nil
}

// workflowFindings lints the repository's workflows, unless the command line asks about one launch.
// What cannot be read is a notice: it must not fail a check of the settings.
func (in *invocation) workflowFindings() []lint.Finding {
	if in.asksAboutLaunch() {
		return nil
	}
	launchers, problems := settings.Launches(in.host)
	var runs [][]lint.Finding
	for _, launcher := range launchers {
		if p, err := settings.Load(in.host, settings.Query{From: launcher.Name, Managed: in.query.Managed}); err != nil {
			problems = append(problems, err)
		} else {
			runs = append(runs, lint.Workflow(p))
		}
	}
	for _, problem := range problems {
		in.notice("a workflow was not checked: " + problem.Error())
	}
	return lint.Join(runs...)
}
