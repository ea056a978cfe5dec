package ui

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/internal/tidy"
	"gatewalk/rules"
	"gatewalk/settings/edit"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui"
	"gatewalk/ui/tui/historyview"
)

func tidyCommand(in *invocation) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "tidy",
		Short: "From your history, propose the allow lists that you should have",
		Long: `From this project's recorded calls, propose the allow lists that you should
have: add what keeps prompting, merge one-offs, narrow what is risky to what was
used, and drop what is dead or unused. No deny or ask rule is removed. It is one
edit, which gatewalk undo takes back.

On a terminal it opens the plan, whose groups you can switch off and on.
Elsewhere it prints it.`,
		Example: `  gatewalk tidy
  gatewalk tidy --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if interactive() && !yes && !in.json {
				return in.open(tui.Options{View: historyview.Title, First: historyview.Tidy{}})
			}
			return in.tidy(cmd.Context(), yes)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "write the default plan, to your personal files only")
	return cmd
}

func (in *invocation) tidy(ctx context.Context, yes bool) error {
	p, err := in.policy()
	if err != nil {
		return err
	}
	answer, edits, err := in.tidyPlan(ctx, p)
	if err != nil {
		return err
	}
	if err = in.print(answer, false); in.json {
		in.say(append(answer.DroppedLines(textWidth()), report.LooserLines(answer.Effects, textWidth())...)...)
	} else {
		in.say("")
	}
	switch d := in.newDialogue(true); {
	case err != nil:
	case edits.Empty():
		d.say("The default plan changes nothing.")
	case !yes:
		d.say("gatewalk tidy --yes writes the groups marked [x]. On a terminal, you can choose.")
	case d.ask(edits, false):
		err = d.write(edits)
	}
	return err
}

// tidyPlan plans by all of the project's transcripts, and returns the default plan with its edits.
func (in *invocation) tidyPlan(ctx context.Context, p *rules.Policy) (report.Tidy, *edit.Plan, error) {
	w := &why{invocation: in, replayer: replay.Replayer{Host: in.host, Query: in.query, Base: p}}
	if err := w.findLogs(p.Place()); err != nil {
		return report.Tidy{}, nil, err
	}
	plan, err := w.plan(ctx, tidy.Limits{})
	if err != nil {
		return report.Tidy{}, nil, err
	}
	answer := report.NewTidy(plan)
	edits, err := edit.Prepare(answer.Change)
	if err == nil && !edits.Empty() {
		answer.Effects, err = tidy.EffectsOf(in.host, in.query, edits)
	}
	return answer, edits, err
}

func (w *why) plan(ctx context.Context, limits tidy.Limits) (*tidy.Plan, error) {
	var calls tidy.History
	progress := newProgress()
	w.scan.Progress, w.replayer.Progress = progress.of("Reading transcripts"), progress.of("Deciding the calls again")
	if limits.OnlyAdd { // The calls that ran unasked say nothing about new rules.
		w.scan.Keep = func(o history.Outcome) bool { return o.Prompted() || o == history.NobodyToAsk }
		w.scan.KeepUnclear = true
	}
	// However old a "no" is, no new rule may go against it, so --since cannot end the scan.
	since := w.scan.Since
	w.scan.Since = time.Time{}
	for record := range w.records(ctx) {
		if record.Time.IsZero() || !record.Time.Before(since) {
			calls.Add(record)
		} else {
			calls.Heed(record)
		}
	}
	plan := calls.Plan(&w.replayer, limits)
	progress.clear()
	return plan, w.reportSkipped()
}

// summarise answers why --prompts with the plan. Part of a history, or that of many projects, says nothing
// about the rules that are written, and the JSON has no place for them.
func (w *why) summarise(ctx context.Context) error {
	plan, err := w.plan(ctx, tidy.Limits{OnlyAdd: w.all || w.named || w.since != "" || w.json, Everywhere: w.all})
	switch {
	case err != nil:
		return err
	case w.json:
		return report.WriteJSON(w.out, report.NewTidy(plan).PromptsJSON())
	case plan.Recorded == 0:
		w.sayNothing("No prompt")
	default:
		w.say(report.NewTidy(plan).Lines(textWidth())...)
		w.remark(theme.Muted, "gatewalk tidy opens the plan for this project, and writes it.")
	}
	w.warnOfVersion()
	return nil
}
