package ui

import (
	"errors"

	"github.com/spf13/cobra"
)

// explore opens the explorer, or answers as check does where there is no terminal for it.
func (in *invocation) explore(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("the explorer needs a terminal; in a script, use gatewalk check CALL or gatewalk rules")
	}
	if meant := meantCommand(cmd, args[0]); meant != "" {
		in.notice("taking " + args[0] + " for a shell command; did you mean gatewalk " + meant + "?")
	}
	return in.check(args[0], false)
}
