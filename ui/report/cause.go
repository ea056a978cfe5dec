package report

import (
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
)

// Because says in a few safe words what decided a piece: its rule, or else its cause.
func Because(d *rules.Decision, i int) string {
	if rule := d.Pieces[i].Rule; rule != nil {
		return safe.Line(rule.Text)
	}
	return Gist(d, i)
}

// Gist is [Because] without the rule's text: "ask rule; nobody to ask".
func Gist(d *rules.Decision, i int) string {
	piece := d.Pieces[i]
	words, prompts := causeWords(piece.Cause)
	if piece.Rule != nil {
		words = string(piece.Rule.Behavior) + " rule"
	}
	// The verdict itself says "classifier", and a cause that also finishes the walk is named once.
	if d.Finish != "" && d.Finish != rules.Classified && d.Finish != piece.Cause && piece.Verdict == d.Verdict && (prompts || i == d.Deciding) {
		finish, _ := causeWords(d.Finish)
		return words + "; " + finish
	}
	return words
}

// causeWords names a cause, and says whether it is a prompt that the mode has the last word on.
func causeWords(cause rules.Cause) (words string, prompts bool) {
	switch cause {
	case rules.NoRule:
		return "no rule", true
	case rules.Outside:
		return "outside working dirs", true
	case rules.ProtectedPath:
		return "protected path", true
	case rules.DangerousRm:
		return "dangerous removal", true
	case rules.TooComplex:
		return "cannot be analysed", true
	case rules.ShellCheck:
		return "built-in shell check", true
	case rules.NeedsPerson:
		return "needs a person", true
	case rules.PlanBlocks:
		return "plan mode", true
	case rules.ByRule:
		return "a rule", false
	case rules.ByHook, rules.HookAnswers:
		return "a hook answers", false
	case rules.NotOffered:
		return "not offered", false
	case rules.OutsideBlock:
		return "outside paths are blocked", false
	case rules.InWorkingDir:
		return "in a working directory", false
	case rules.EditsAccepted:
		return "edits are accepted", false
	case rules.Sandboxed:
		return "runs in the sandbox", false
	case rules.Preapproved:
		return "needs no approval", false
	case rules.Bypassed:
		return "bypassed", false
	case rules.Classified:
		return "left to the classifier", false
	case rules.DontAskDenies:
		return "never asks", false
	case rules.NobodyToAsk:
		return "nobody to ask", false
	case rules.PromptsDenied:
		return "prompts are denied", false
	default:
		return string(cause), false
	}
}
