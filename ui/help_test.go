package ui

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestHelpNamesEveryFlagWithinEightyColumns(t *testing.T) {
	root := Command()
	for _, cmd := range append(root.Commands(), root) {
		help := cmd.Long + "\n" + cmd.UsageString()
		for line := range strings.SplitSeq(help, "\n") {
			if len(line) > helpWidth {
				t.Errorf("the help of %s has a long line: %s", cmd.Name(), line)
			}
		}
		flags := cmd.Flags()
		if usualFlags[cmd.Name()] == "" {
			flags = cmd.LocalFlags()
		}
		flags.VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(help, "--"+flag.Name) {
				t.Errorf("the help of %s lacks --%s", cmd.Name(), flag.Name)
			}
		})
		if cmd != root && cmd.GroupID == "" {
			t.Errorf("%s serves no job", cmd.Name())
		}
	}
}
