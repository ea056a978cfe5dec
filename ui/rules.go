package ui

import (
	"strings"

	"github.com/spf13/cobra"

	"gatewalk/internal/tidy"
	"gatewalk/rules"
	"gatewalk/settings"
	"gatewalk/ui/report"
)

func rulesCommand(in *invocation) *cobra.Command {
	var overview report.Overview
	var projects bool
	cmd := &cobra.Command{
		Use:   "rules [WORD...] [flags] [-- CLAUDE-FLAGS]",
		Short: "Show how the scopes add up, and their rules",
		Long: `Show how the scopes add up, what flags and settings have changed, and the rules.
--verbose adds every source, the mode, the tools that the model is offered, and
every rule in plain words.

With words, show only the rules that hold them all, each explained with
examples. A word may be part of the rule, or its list, scope or mark.

--projects looks across every project that the client knows: their rules, what
is approved in many, and with words, where such rules stand.`,
		Example: `  gatewalk rules
  gatewalk rules deny git
  gatewalk rules shadowed
  gatewalk rules --projects curl
  gatewalk rules -- -p --allowedTools WebSearch`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, words []string) (err error) {
			if overview.Search = strings.Join(words, " "); projects {
				return in.listProjects(overview.Search, overview.Verbose)
			}
			in.query.Everything, in.query.Offered = true, true
			if overview.Policy, err = in.policy(); err != nil {
				return err
			}
			if in.markdown && overview.IsHandout() {
				overview.Policy = in.shared(overview.Policy)
			} else if overview.Search == "" && !in.json {
				overview.Client = in.clientVersion()
			}
			return in.print(overview, false)
		},
	}
	addChoice(cmd, "by", "how to group the rules (default gate)", "gate|scope",
		func(word string) { overview.ByScope = word == "scope" })
	cmd.Flags().BoolVarP(&overview.Verbose, "verbose", "v", false, "explain every rule, and list every source and tool")
	cmd.Flags().BoolVar(&in.markdown, "markdown", false, markdownUsage)
	cmd.Flags().BoolVar(&projects, "projects", false, projectsUsage)
	return cmd
}

// shared leaves out the settings that a teammate would not have.
func (in *invocation) shared(p *rules.Policy) *rules.Policy {
	scopes := []rules.Scope{rules.Managed, rules.CLI, rules.Project}
	if !in.demo && settings.LocalIsTracked(in.host.Dir) {
		scopes = append(scopes, rules.Local)
	}
	return tidy.Only(p, scopes...)
}
