package ui

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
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

// comparison is what diff found.
type comparison struct {
	settings.Revision
	compare.Report
	name string // The revision as the user spelled it.
}

func (in *invocation) diff(name string, markdown bool) error {
	revision, err := settings.LoadRevision(in.host, in.query, name)
	if err != nil {
		return err
	}
	if fault := revision.After.Refusal(); fault != nil {
		return fmt.Errorf("with these settings Claude Code would not start\n%s: %s", revision.After.Where(fault.At), fault.Message)
	}
	c := comparison{revision, compare.Policies(revision.Before, revision.After), name}
	switch {
	case in.json:
		err = in.printJSON(c.forJSON())
	case markdown:
		c.writeMarkdown(in.out)
	default:
		c.writeText(in.out)
	}
	if err == nil && len(c.Looser) > 0 {
		return exitFailed
	}
	return err
}

type comparisonJSON struct {
	Revision report.Text   `json:"revision"`
	Commit   string        `json:"commit"`
	Looser   []changeJSON  `json:"looser"`
	Tighter  []changeJSON  `json:"tighter"`
	Notes    []report.Text `json:"notes"`
}

type changeJSON struct {
	Call   report.Text   `json:"call"`
	Before rules.Verdict `json:"before"`
	After  rules.Verdict `json:"after"`
	When   report.Text   `json:"when"`
	Reason report.Text   `json:"reason"`
	Rule   report.Rule   `json:"rule"`
	File   report.Text   `json:"file"`
	Line   int           `json:"line"`
	Old    bool          `json:"in_revision"`
}

func (c comparison) forJSON() comparisonJSON {
	changes := func(list []compare.Change) []changeJSON {
		written := make([]changeJSON, len(list))
		for i, change := range list {
			p := c.After
			if change.Old {
				p = c.Before
			}
			written[i] = changeJSON{
				report.Text(spelled(change.Call)), change.Before, change.After, report.Text(change.When), report.Text(change.Why),
				report.Rule{Policy: p, Rule: change.Rule}, report.Text(change.At.File), change.At.Line, change.Old,
			}
		}
		return written
	}
	notes := make([]report.Text, len(c.Notes))
	for i, note := range c.Notes {
		notes[i] = report.Text(note)
	}
	return comparisonJSON{report.Text(c.name), c.Commit, changes(c.Looser), changes(c.Tighter), notes}
}

// spelled writes a call as check takes it, with all of its input.
func spelled(call rules.Call) string {
	if call.Input != "" {
		return call.Tool + "(" + call.Input + ")"
	}
	return call.String()
}
