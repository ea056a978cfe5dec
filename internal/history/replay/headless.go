package replay

import (
	"slices"
	"strings"

	"gatewalk/internal/history"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
	"gatewalk/settings"
)

// maxDiagnosed bounds the distinct calls of one run that flags are sought for.
const maxDiagnosed = 100

// Diagnosis gathers the refusals of one run of claude -p, to say what caused them and which flags
// would have let the calls run.
type Diagnosis struct {
	Causes  []string // Sentences, each said once.
	refused []Replay // Distinct calls.
}

// Add takes one more of the run's calls.
func (d *Diagnosis) Add(r Replay) {
	same := func(other Replay) bool {
		return other.Call.Tool == r.Call.Tool && other.Call.Argument == r.Call.Argument
	}
	if !r.Outcome.Refused() || len(d.refused) >= maxDiagnosed || slices.ContainsFunc(d.refused, same) {
		return
	}
	d.refused = append(d.refused, r)
	for _, cause := range r.causes() {
		if cause != "" && !slices.Contains(d.Causes, cause) {
			d.Causes = append(d.Causes, cause)
		}
	}
}

func (r *Replay) causes() []string {
	d, p := &r.Today, r.Policy
	switch server := r.failedServer(); {
	case r.Unplaced():
		return nil
	case r.Outcome == history.Declined:
		return []string{"The program that answers prompts said no."}
	case r.Outcome == history.HookDenied:
		return []string{"A hook denied it, which no flag overrides."}
	case r.Outcome == history.NobodyToAsk && d.Verdict == rules.Ask:
		return []string{"The program that answers prompts gave no answer.", r.notApproved()}
	case r.Outcome == history.SandboxBlocked:
		return []string{"The sandbox stopped a command that was allowed."}
	case r.Outcome == history.ClassifierDenied:
		return []string{"In auto mode a classifier decides what no rule allows, and it did not approve."}
	case server != nil:
		return []string{"The MCP server " + server.Name + " was not connected, so its tools were not offered."}
	case r.Outcome == history.NotOffered && !r.agrees():
		return []string{r.Call.Tool + " was not offered to the model; --tools or --disallowedTools can remove a tool."}
	case r.Outcome == history.RuleDenied && !r.agrees():
		return []string{"A deny rule applied that is not in these settings and flags."}
	case r.Outcome == history.SettingDenied:
		return []string{"A setting blocks paths outside the working directories."}
	case d.Verdict == rules.Hidden && d.Rule == nil:
		return []string{d.Reason}
	case wonBy(d, rules.DenyRule) && r.agrees():
		return []string{"The deny rule " + d.Rule.Text + " (" + p.Where(d.Rule.At) + ") holds in every mode."}
	case r.Outcome == history.SafetyDenied:
		return []string{"A built-in safety check denied it, which no flag overrides."}
	}
	return []string{r.promptsDenied(), r.notApproved(), r.overriddenMode(), r.heldRule()}
}

// promptsDenied says what turned a prompt into a denial.
func (r *Replay) promptsDenied() string {
	switch r.Today.Finish {
	case gates.DontAskDenies:
		return "dontAsk mode denies whatever would prompt."
	case gates.PromptsDenied:
		return "denyInsteadOfPrompting denies whatever would prompt."
	default:
		return "Under -p nobody can be asked, so whatever would prompt is denied."
	}
}

// notApproved says why the call would prompt.
func (r *Replay) notApproved() string {
	d := &r.Today
	switch accepts := d.Mode == rules.AcceptEdits; {
	case d.Verdict == rules.Allow && len(d.Hooks) > 0:
		return "The hook at " + r.Policy.Where(d.Hooks[0].At) + " may have asked about calls that the settings allow."
	case d.Verdict == rules.Allow:
		return "Some refused " + r.Call.Tool + " calls would be allowed here, so the run had other settings or flags."
	case wonBy(d, rules.AskRule):
		return "The ask rule " + d.Rule.Text + " (" + r.Policy.Where(d.Rule.At) + ") prompts in every mode, whatever allows the call."
	case d.Cause == gates.Outside:
		return "A path outside the working directories needs approval."
	case d.Cause == gates.PlanBlocks:
		return "Plan mode changes nothing without approval."
	case d.Cause != gates.NoRule:
		return "Some calls need approval whatever the rules allow; each says why above."
	case accepts && rules.IsMCP(r.Call.Tool):
		return "acceptEdits approves file edits, and covers no MCP tool."
	case accepts:
		return "acceptEdits approves file edits, and not this use of " + r.Call.Tool + "."
	}
	return "No rule allows the " + r.Call.Tool + " calls that were refused."
}

// overriddenMode names a defaultMode that did not get its way.
func (r *Replay) overriddenMode() string {
	p := r.Policy
	for _, lost := range p.Mode().Overridden {
		if lost.Origin != "defaultMode" || lost.Mode == r.Today.Mode {
			continue
		}
		setting := "defaultMode " + string(lost.Mode) + " (" + p.Where(lost.At) + ")"
		if lost.Ignored != "" {
			return "The client ignores " + setting + ": " + lost.Ignored + "."
		}
		switch {
		case p.Mode().Scope == rules.CLI:
			return p.Mode().Origin + " set " + string(r.Today.Mode) + " mode, and the flag overrode " + setting + "."
		case p.Mode().Scope == "" && r.replayer.Query.Question.Mode == "":
			return "The run was in " + string(r.Today.Mode) + " mode, so a --permission-mode flag probably overrode " + setting + "."
		}
	}
	return ""
}

// heldRule names an allow rule that would have helped, had it been in effect.
func (r *Replay) heldRule() string {
	for _, match := range r.Today.Matches {
		if match.Rule.Behavior == rules.AllowRule && !match.Status.Active() {
			return "Allow rules in " + r.Policy.Where(rules.Position{File: match.Rule.At.File}) + " are not in effect: " + match.Status.Why + "."
		}
	}
	return ""
}

// Correction is a claude command line under which refused calls run. Each is decided again to prove it.
type Correction struct {
	Args    []string // Without the leading "claude"; empty if no flag helps.
	Runs    int      // The distinct calls that it lets run.
	Refused int      // The distinct calls that were refused.
	// Guessed is true if the run's own flags were not given, so that Args has only those that the
	// log shows.
	Guessed bool
	// Hooked is true if a hook sees a call that it lets run. The proof supposes that it stays silent.
	Hooked bool
}

// Correction finds the narrowest flags to add. It never works against a person, a hook or a deny rule.
func (d *Diagnosis) Correction() Correction {
	c := Correction{Refused: len(d.refused)}
	if len(d.refused) == 0 {
		return c
	}
	first := &d.refused[0]
	c.Guessed = !first.hasFlags()
	given, added := first.knownArgs(), addedFlags{}
	for _, r := range slices.Backward(d.refused) {
		if !r.flagsMayHelp() {
			continue
		}
		for _, flags := range append([][]string{nil}, r.helpfulFlags()...) {
			if more := added.with(flags); r.runsUnder(more.after(given)) {
				added = more
				c.Runs++
				c.Hooked = c.Hooked || len(r.Today.Hooks) > 0
				break
			}
		}
	}
	if len(added) > 0 {
		c.Args = added.after(given)
	}
	return c
}

func (r *Replay) flagsMayHelp() bool {
	switch r.Outcome {
	case history.NobodyToAsk, history.ModeDenied, history.Denied, history.ClassifierDenied:
		return r.Today.Verdict != rules.Allow && !r.Unplaced()
	case history.NotOffered:
		return r.agrees()
	default:
		return false
	}
}

// knownArgs is the run's command line, as far as it was given or the log shows it.
func (r *Replay) knownArgs() []string {
	p := r.Policy
	args := slices.Clone(p.Launch().Args)
	if !r.replayer.Query.Launch.Print {
		args = slices.Insert(args, 0, "-p")
	}
	if p.Question().Mode != "" {
		args = append(args, "--permission-mode", string(p.Question().Mode))
	}
	return args
}

// helpfulFlags lists the flags that may let the call run, the best first.
func (r *Replay) helpfulFlags() [][]string {
	var options [][]string
	if sets := safeRules(r.Policy, &r.Today, rules.CLI); len(sets) > 0 {
		options = append(options, append([]string{"--allowedTools"}, sets[0]...))
	}
	for _, fix := range r.Advised().To(advice.LetRun).Fixes {
		if len(fix.Flags) > 0 && !slices.Contains(fix.Flags, "--permission-mode") {
			options = append(options, fix.Flags)
		}
	}
	return options
}

func (r *Replay) runsUnder(args []string) bool {
	launch, err := settings.ParseLaunch(args)
	if err != nil {
		return false
	}
	p, err := r.replayer.load(r.replayer.situationOf(r.Record), launch)
	if err != nil {
		return false
	}
	verdict, _ := gates.Verdict(p.Asking(r.Policy.Question()), r.Today.Call)
	return verdict == rules.Allow
}

// addedFlags are flags, each once, followed by its values.
type addedFlags [][]string

func (a addedFlags) with(words []string) addedFlags {
	a = slices.Clone(a)
	at := -1
	for _, word := range words {
		switch {
		case strings.HasPrefix(word, "--"):
			if at = slices.IndexFunc(a, func(flag []string) bool { return flag[0] == word }); at < 0 {
				at, a = len(a), append(a, []string{word})
			}
		case at >= 0 && !slices.Contains(a[at], word):
			a[at] = append(slices.Clip(a[at]), word)
		}
	}
	return a
}

func (a addedFlags) after(args []string) []string { return slices.Concat(args, slices.Concat(a...)) }
