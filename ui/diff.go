package ui

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"gatewalk/internal/review"
	"gatewalk/rules"
	"gatewalk/settings"
	"gatewalk/ui/report"
)

type diffOptions struct {
	failOn review.Severity
	scope  rules.Scope
}

func diffCommand(in *invocation) *cobra.Command {
	options := diffOptions{failOn: review.Low}
	cmd := &cobra.Command{
		Use:   "diff [REV | OLD.json NEW.json] [flags] [-- CLAUDE-FLAGS]",
		Short: "Show what a change to the settings makes looser or tighter",
		Long: `Show what a change to the settings makes looser or tighter, the worst first.

It compares the working tree with a git revision, by default HEAD, or one
settings file with another. Looser is a verdict that comes later in deny, ask,
classifier, allow; a guard hook that is lost; anything new or changed in what
the client runs; or a weaker sandbox. A change that concerns the client and
cannot be judged is listed as not examined, and counts as high. It assumes
trust, and leaves out personal settings and this machine's managed ones, so
every machine gives the same answer.

Exit code: 0 nothing is looser, 1 something is or was not examined, 2 error.`,
		Example: `  gatewalk diff
  gatewalk diff origin/main --fail-on high --markdown
  gatewalk diff managed-v1.json managed-v2.json
  gatewalk diff -- -p --permission-mode acceptEdits`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case in.demo:
				return errors.New("diff compares git revisions, and the demo has none; run it in a repository")
			case options.scope != "" && len(args) < 2:
				return errors.New("--scope is for two files, as in: gatewalk diff OLD.json NEW.json --scope project")
			}
			return in.diff(args, options)
		},
	}
	cmd.Flags().BoolVar(&in.markdown, "markdown", false, "print Markdown, for a pull request")
	addChoice(cmd, "fail-on", "exit 1 only for a change of at least this severity (default low)", "high|low",
		func(word string) { options.failOn = review.Severity(word) })
	addChoice(cmd, "scope", "the `SCOPE` of two files: managed (default), project, local or user",
		"managed|project|local|user", func(word string) { options.scope = rules.Scope(word) })
	return cmd
}

func (in *invocation) diff(args []string, options diffOptions) error {
	c := report.Diff{Name: append(args, "HEAD")[0]}
	var err error
	if len(args) == 2 {
		c.Scope = cmp.Or(options.scope, rules.Managed)
		var versions settings.Revision
		if versions, err = settings.LoadVersions(in.host, in.query, c.Scope, args[0], args[1]); err == nil {
			c.Review = review.Versions(versions)
		} else if filepath.Ext(args[0]) != ".json" && filepath.Ext(args[1]) != ".json" {
			err = errors.Join(err,
				errors.New("two arguments are two files; to compare revisions, check the later one out, and name the earlier"))
		}
	} else {
		c.Review, err = review.Repository(in.host, in.query, c.Name)
	}
	if err == nil && c.After != nil {
		err = wouldNotStart(c.After)
	}
	if err != nil {
		return err
	}
	return in.print(c, c.Fails(options.failOn))
}
