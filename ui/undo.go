package ui

import (
	"errors"

	"github.com/spf13/cobra"

	"gatewalk/settings/edit"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
)

func undoCommand(in *invocation) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "undo",
		Short: "Take back gatewalk's last edit, after a preview",
		Long: `Take back gatewalk's last edit, in whichever project it was made: all its files,
or none if one has changed since. A file that the edit created is removed. Run
it again for the edit before. If the last edit cannot be taken back, it says why
and offers the latest that can, but not with --yes.

The exit code is 1 if you decline, and 2 if there is no edit that can be taken
back.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if in.demo || in.json {
				return errors.New("undo takes neither --demo nor --json")
			}
			plan, made, err := edit.Undo()
			if err != nil {
				return err
			}
			if yes && len(plan.PassedOver) > 0 { // Nobody would see that another edit goes than the one that was meant.
				return errors.Join(plan.PassedOver[0], errors.New("to take back an earlier edit, run gatewalk undo without --yes"))
			}
			d := in.newDialogue(yes)
			d.tell(theme.Strong, report.UndoTitle(plan, made))
			if !d.confirm(plan) {
				return exitFailed
			}
			return d.write(plan)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "write without asking")
	return cmd
}
