package ui

import (
	"errors"

	"github.com/spf13/cobra"

	"gatewalk/settings"
	"gatewalk/ui/report"
)

func diffCommand(in *invocation) *cobra.Command {
	var markdown bool
	cmd := &cobra.Command{
		Use:   "diff [REV] [flags] [-- CLAUDE-FLAGS]",
		Short: "Show which calls a change to the project's settings makes looser or tighter",
		Long: `Show which calls a change to the project's settings makes looser or tighter.

It compares the working tree with a git revision, by default HEAD. Looser means
later in: deny, ask, classifier, allow. It assumes trust, and leaves out personal
settings and this machine's managed ones, so every machine gives the same answer.
It finds examples, and does not prove that there are no others.

Exit code: 0 nothing became looser, 1 something did, 2 error.`,
		Example: `  gatewalk diff
  gatewalk diff origin/main --markdown
  gatewalk diff -- -p --permission-mode acceptEdits`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case markdown && in.json:
				return errTwoFormats
			case in.demo:
				return errors.New("diff compares git revisions, and the demo has none; run it in a repository")
			}
			return in.diff(append(args, "HEAD")[0], markdown)
		},
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print Markdown, for a pull request")
	return cmd
}

func (in *invocation) diff(name string, markdown bool) error {
	revision, err := settings.LoadRevision(in.host, in.query, name)
	if err != nil {
		return err
	}
	if revision.Before == nil || revision.After == nil {
		return errors.New("that launch is new or gone, so there is nothing to compare it with; gatewalk rules --from shows what one allows")
	}
	if err := wouldNotStart(revision.After); err != nil {
		return err
	}
	c := report.NewDiff(revision, name)
	switch {
	case in.json:
		err = in.printJSON(c.JSON())
	case markdown:
		c.Markdown(in.out)
	default:
		c.Text(in.out, textWidth())
	}
	if err == nil && len(c.Looser) > 0 {
		return exitFailed
	}
	return err
}
