package ui

import (
	"github.com/spf13/cobra"

	"gatewalk/ui/report"
)

func rulesCommand(in *invocation) *cobra.Command {
	return &cobra.Command{
		Use:   "rules",
		Short: "Show the merged scopes: sources, mode, tools and rules",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			in.query.Everything = true
			p, err := in.policy()
			if err != nil {
				return err
			}
			return in.printJSON(report.NewPolicy(p, p.Rules()))
		},
	}
}
