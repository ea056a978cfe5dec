package ui

import (
	"github.com/spf13/cobra"

	"gatewalk/rules"
	"gatewalk/rules/advice/protect"
	"gatewalk/settings"
	"gatewalk/settings/edit"
	"gatewalk/ui/report"
)

type protectOptions struct {
	protect.Options
	fix, yes, verbose bool
}

func protectCommand(in *invocation) *cobra.Command {
	var options protectOptions
	cmd := &cobra.Command{
		Use:   "protect [TARGET...] [flags] [-- CLAUDE-FLAGS]",
		Short: "Find and close the routes to a file, a host or a command",
		Long: `Show the calls that reach a file, a folder, a host or a command without a
prompt, the allow rules that might, and one fix. A path is kept from reading and
changing; write Read(PATH) or Edit(PATH) for one of the two.

With no target, look for the usual secrets in the project and your home folder,
by name alone.

Exit code: 0 no known route runs without a prompt, 1 one does.`,
		Example: `  gatewalk protect
  gatewalk protect .env --fix
  gatewalk protect 'git push --force' 'Edit(migrations/)' example.com
  gatewalk protect ~/.ssh --managed draft.json`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, targets []string) error { return in.protect(targets, options) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.fix, "fix", false, "show the fix as a diff, and ask before writing it")
	flags.BoolVarP(&options.yes, "yes", "y", false, "with --fix: write without asking")
	flags.BoolVar(&options.Sandbox, "sandbox", false, "let the fix turn the sandbox on")
	flags.BoolVarP(&options.verbose, "verbose", "v", false, "list the closed routes too")
	addChoice(cmd, "scope", "the `SCOPE` of the fix: project, local, user or managed "+
		"(default project; user for a file outside it)",
		"project|local|user|managed", func(word string) { options.Scope = rules.Scope(word) })
	return cmd
}

func (in *invocation) protect(targets []string, options protectOptions) error {
	if options.yes && !options.fix {
		return errYesWithoutFix
	}
	if options.Scope == "" && in.query.Managed != "" {
		options.Scope = rules.Managed
	}
	found, err := in.protection(targets, options)
	if err == nil && options.fix {
		found, err = in.fixProtection(found, targets, options)
	}
	switch {
	case err != nil:
		return err
	case !options.fix || in.json:
		return in.print(found, found.IsOpen())
	case found.IsOpen():
		return exitFailed
	}
	return nil
}

// protection reads the settings, and checks the targets or else the usual secrets.
func (in *invocation) protection(texts []string, options protectOptions) (report.Protection, error) {
	p, err := in.policy()
	if err != nil {
		return report.Protection{}, err
	}
	if in.query.Trust == nil {
		p = protect.Trusting(p)
	}
	project := settings.NewProject(in.host, p)
	var targets []protect.Target
	for _, text := range texts {
		target, err := protect.Parse(p.Place(), text)
		if err != nil {
			return report.Protection{}, err
		}
		targets = append(targets, target.Survey(p.Place(), project))
	}
	if len(texts) == 0 {
		targets = protect.UsualSecrets(p.Place(), project)
	}
	return report.Protection{
		Plan: protect.Fix(p, targets, options.Options), Survey: len(texts) == 0, Partial: project.Partial,
		Managed: options.Scope == rules.Managed, Verbose: options.verbose,
	}, nil
}

// fixProtection offers the fix, and returns the routes as the files then have them.
func (in *invocation) fixProtection(
	found report.Protection, targets []string, options protectOptions,
) (report.Protection, error) {
	d := in.newDialogue(options.yes)
	found.Fixing = true
	d.say(found.Lines(textWidth())...)
	if found.Change.IsEmpty() || found.IsManual() {
		return found, nil
	}
	d.say("")
	plan, err := edit.Prepare(found.Change)
	if err != nil || plan.Empty() || !d.confirm(plan) {
		return found, err
	}
	if err = d.write(plan); err != nil {
		return found, err
	}
	if found, err = in.protection(targets, options); err == nil {
		d.say(found.Headlines(textWidth())...)
	}
	return found, err
}
