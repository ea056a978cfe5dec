package ui

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gatewalk/rules"
	"gatewalk/settings"
	"gatewalk/settings/workflow"
)

// addFlags gives every command the common flags.
func (in *invocation) addFlags(root *cobra.Command) {
	flags, question := root.PersistentFlags(), &in.query.Question
	flags.StringVarP(&in.dir, "directory", "C", "", "answer as if claude were started in `DIR`")
	flags.BoolVar(&in.demo, "demo", false, "use the built-in example instead of your settings")
	addModeFlag(root, "mode", "the session's `MODE`: manual, acceptEdits, plan, auto, dontAsk or bypassPermissions",
		&question.Mode)
	addModeFlag(root, "default-mode", "the `MODE` when nothing sets one", &question.DefaultMode)
	addChoice(root, "trust", "whether the folder is trusted", "yes|no",
		func(word string) { in.query.Trust = new(word == "yes") })
	addChoice(root, "hook", "suppose this answer from a hook or a plugin's mod", "allow|ask|deny",
		func(word string) { question.Hook = rules.Verdict(word) })
	flags.StringVar(&in.query.From, "from", "", "take claude's flags from `FILE[:JOB]`, a workflow or a script")
	// The empty backquotes keep help from showing "--session PID", which does not work without the =.
	flags.StringVar(&in.sessionFlag, "session", "",
		"``take the folder and flags from a running claude: the newest here, or --session=PID")
	flags.Lookup("session").NoOptDefVal = newestSession
	flags.StringVar(&question.Skill, "skill", "", "the call is made inside the skill `NAME`")
	flags.StringVar(&question.Agent, "agent", "", "the call is made inside the subagent `NAME`")
	flags.StringVar(&in.query.Managed, "managed", "", "try `FILE` (JSON, a plist or a folder) as the managed settings")
	flags.BoolVar(&in.json, "json", false, "print JSON")

	// These fail only for a flag that does not exist, which the test of completions would show.
	_ = root.MarkPersistentFlagDirname("directory")
	_ = root.MarkPersistentFlagFilename("managed", "json", "plist")
	_ = root.RegisterFlagCompletionFunc("from", in.completeLaunches)
	_ = root.RegisterFlagCompletionFunc("skill", in.completeNames(rules.SkillSource))
	_ = root.RegisterFlagCompletionFunc("agent", in.completeNames(rules.AgentSource))
}

// choice is a flag that takes one of a few words.
type choice struct {
	words  []string
	set    func(word string)
	chosen string
}

func (c *choice) String() string { return c.chosen }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("use one of " + strings.Join(c.words, ", "))
	}
	c.chosen = word
	c.set(word)
	return nil
}

// addChoice adds such a flag. Its words are parted by |.
func addChoice(cmd *cobra.Command, name, usage, words string, set func(word string)) {
	c := &choice{words: strings.Split(words, "|"), set: set}
	cmd.PersistentFlags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
}

func addModeFlag(cmd *cobra.Command, name, usage string, target *rules.Mode) {
	words := "manual"
	for _, mode := range rules.Modes() {
		words += "|" + string(mode)
	}
	addChoice(cmd, name, usage, words, func(word string) { *target, _ = rules.ParseMode(word) })
}

// completeNames completes the names of the skills or the agents that the client would find.
func (in *invocation) completeNames(kind rules.SourceKind) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		in.query.Everything = true
		if in.prepare() != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		p, err := in.policy()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		var names []string
		for _, source := range p.Sources() {
			// A repository chooses these names, and some shells expand what they are offered.
			if source.Kind == kind && source.State == rules.Loaded && isPlainName(source.Name) {
				names = append(names, source.Name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// checkFrom finds the launch that --from names, so that every command fails alike without it.
// One that is gone may still be in a revision.
func (in *invocation) checkFrom(mayBeGone bool) (err error) {
	switch {
	case in.query.From == "":
	case in.demo:
		err = errors.New("--demo reads no files, so it does not take --from")
	default:
		var pinned string
		if pinned, err = settings.PinLaunch(in.host, in.query.From); mayBeGone && errors.Is(err, workflow.ErrNoLaunch) {
			return nil
		}
		in.query.From = pinned
	}
	return err
}

// completeLaunches completes the launches of the repository's workflows, or else files.
func (in *invocation) completeLaunches(
	_ *cobra.Command, _ []string, typed string,
) ([]string, cobra.ShellCompDirective) {
	var names []string
	if host, err := settings.System(in.dir); err == nil {
		launchers, _ := settings.Launches(host)
		for _, launcher := range launchers {
			if strings.HasPrefix(launcher.Name, typed) && isPlainName(strings.ReplaceAll(launcher.Name, "/", "")) {
				names = append(names, launcher.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

func isPlainName(name string) bool {
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_:.") == ""
}
