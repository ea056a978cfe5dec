package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

const helpWidth = 80

// usualFlags are the common flags that each command is often given. Its help lists them with its own,
// and only names the others. A command without a row needs none, and names none.
var usualFlags = map[string]string{
	"gatewalk": "demo directory mode session from",
	"check":    "demo directory mode session from json",
	"why":      "demo directory session managed json",
	"rules":    "demo directory session from json",
	"lint":     "demo directory from json",
	"tidy":     "demo directory json",
	"protect":  "demo directory mode managed json",
	"learn":    "directory",
	"test":     "directory trust default-mode json",
	"diff":     "directory from managed json",
}

// addJob adds the commands that serve one job, which help lists under that heading.
func addJob(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading})
	for _, cmd := range commands {
		cmd.GroupID = heading
		root.AddCommand(cmd)
	}
}

// printUsage writes what follows a command's description in its help.
func printUsage(cmd *cobra.Command) error {
	var sections []string
	add := func(heading, body string) {
		if body != "" {
			sections = append(sections, heading+"\n"+strings.TrimRight(body, "\n")+"\n")
		}
	}
	add("Usage:", "  "+cmd.UseLine())
	add("Examples:", cmd.Example)
	for _, group := range cmd.Groups() {
		add(group.Title, commandList(cmd, group.ID))
	}
	add("Other commands:", commandList(cmd, ""))
	usual, others := splitFlags(cmd)
	add("Flags:", usual.FlagUsagesWrapped(helpWidth))
	if !cmd.HasParent() {
		add("Other flags, for every command:", others.FlagUsagesWrapped(helpWidth))
		sections = append(sections, "gatewalk COMMAND --help says more about a command.\n")
	} else if usualFlags[cmd.Name()] != "" {
		add("Other flags, which gatewalk --help explains:", flagNames(others))
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), strings.Join(sections, "\n"))
	return err
}

func commandList(parent *cobra.Command, group string) string {
	var list strings.Builder
	for _, cmd := range parent.Commands() {
		if cmd.GroupID == group && cmd.IsAvailableCommand() {
			fmt.Fprintf(&list, "  %-11s %s\n", cmd.Name(), cmd.Short)
		}
	}
	return list.String()
}

// splitFlags parts a command's own and usual flags from the other common ones.
func splitFlags(cmd *cobra.Command) (usual, others *pflag.FlagSet) {
	usual, others = pflag.NewFlagSet("usual", pflag.ContinueOnError), pflag.NewFlagSet("others", pflag.ContinueOnError)
	usual.SortFlags = false
	common := cmd.Root().PersistentFlags()
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if common.Lookup(flag.Name) == nil && flag.Name != "help" {
			usual.AddFlag(flag)
		}
	})
	names := strings.Fields(usualFlags[cmd.Name()])
	for _, name := range names {
		usual.AddFlag(common.Lookup(name))
	}
	common.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(names, flag.Name) {
			others.AddFlag(flag)
		}
	})
	return usual, others
}

func flagNames(flags *pflag.FlagSet) string {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return "  " + strings.Join(layout.Wrap(theme.Plain, strings.Join(names, " "), helpWidth-2), "\n  ")
}
