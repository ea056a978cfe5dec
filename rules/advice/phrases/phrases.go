// Package phrases holds the words for each cause and each verdict, which advice and every interface share.
package phrases

import (
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// Cause is how a cause is spoken of.
type Cause struct {
	Name    string // A few words.
	Prompts bool   // It is a prompt that the mode has the last word on.
	// Obstacle is a sentence on why it stands whatever the allow rules say, if it does.
	Obstacle string
}

const pastNoStar = "As it is written, this line needs approval even under a rule with a *."

var causes = map[gates.Cause]Cause{
	gates.NoRule:  {"no rule", true, ""},
	gates.Outside: {"outside the project", true, ""},
	gates.ProtectedPath: {"protected path", true, "No allow rule can approve a write to a protected path. " +
		"Such places hold the settings of git, Claude Code and other tools."},
	gates.DangerousRm: {"dangerous removal", true, "No allow rule can approve this removal. Name a narrower path."},
	gates.TooComplex:  {"cannot be analysed", true, pastNoStar},
	gates.ShellCheck:  {"a safety check", true, pastNoStar},
	gates.NeedsPerson: {"needs a person", true, "No rule can answer for a person."},
	gates.PlanBlocks:  {"plan mode", true, "No allow rule approves a change in plan mode."},

	gates.ByRule:      {Name: "a rule"},
	gates.ByHook:      {Name: "a hook answers"},
	gates.HookAnswers: {Name: "a hook answers"},
	gates.NotOffered:  {"not offered", false, "No allow rule can help, because the model is not offered the tool."},
	gates.OutsideBlock: {"outside paths are blocked", false,
		"No allow rule lifts the block on paths outside the working directories."},
	gates.Isolated:      {Name: "outside the worktree"},
	gates.InWorkingDir:  {Name: "inside the project"},
	gates.EditsAccepted: {Name: "edits are accepted"},
	gates.Sandboxed:     {Name: "runs in the sandbox"},
	gates.Preapproved:   {Name: "needs no approval"},
	gates.Bypassed:      {Name: "bypassed"},
	gates.Classified:    {Name: "left to the classifier"},
	gates.DontAskDenies: {"never asks", false, "dontAsk mode denies whatever would prompt."},
	gates.NobodyToAsk:   {"nobody to ask", false, "Under -p nobody can be asked, so whatever would prompt is denied."},
	gates.PromptsDenied: {"prompts are denied", false, "denyInsteadOfPrompting denies whatever would prompt."},
}

// OfCause returns the words for a cause. One without a row goes by its own name.
func OfCause(cause gates.Cause) Cause {
	if words, ok := causes[cause]; ok {
		return words
	}
	return Cause{Name: string(cause)}
}

// Verdict is how a verdict is spoken of.
type Verdict struct {
	Word       string
	Would, Did string // What a call would do, and what a recorded one did.
	Meaning    string // What it comes to, beside its reason.
	Definition string // Its entry in a legend.
}

var verdicts = map[rules.Verdict]Verdict{
	rules.Allow: {"allowed", "would run without asking", "ran", "Runs without a prompt", "Runs without a prompt"},
	rules.Ask:   {"asks", "would ask", "prompted", "Prompts before it runs", "Prompts first"},
	rules.Deny: {"denied", "would be denied", "refused",
		"Does not run", "Refused, or would prompt where nobody can answer"},
	rules.Hidden: {"hidden", "would be denied", "not offered",
		"The model never sees this tool", "The model is never offered the tool"},
	rules.Classifier: {"classifier", "would go to the classifier", "refused",
		"May run, or be refused", "Auto mode's classifier decides"},
	"": {"passes", "", "", "Goes on to the next gate", "A gate has no answer, so the call goes on to the next"},
}

// OfVerdict returns the words for a verdict. No verdict stands for passing on to the next gate.
func OfVerdict(verdict rules.Verdict) Verdict { return verdicts[verdict] }
