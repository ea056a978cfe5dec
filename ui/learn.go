package ui

import (
	"errors"

	"github.com/spf13/cobra"

	"gatewalk/ui/tui"
	"gatewalk/ui/tui/learn"
)

func learnCommand(in *invocation) *cobra.Command {
	var mine bool
	cmd := &cobra.Command{
		Use:   "learn [flags]",
		Short: "Learn precedence in ten minutes, by predicting verdicts",
		Long: `Learn precedence in ten minutes. Each exercise shows a few rules and one call:
predict the verdict, pick the rule that wins, and watch the call walk the gates.`,
		Example: `  gatewalk learn
  gatewalk learn --mine`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			if !interactive() || in.json {
				return errors.New("the lessons need a terminal; for a walk to paste somewhere, use gatewalk check --markdown CALL")
			}
			options := tui.Options{View: learn.Title}
			if mine {
				options.First = learn.Mine{}
			}
			return in.open(options)
		},
	}
	cmd.Flags().BoolVar(&mine, "mine", false, "take a quiz on your own settings")
	return cmd
}
