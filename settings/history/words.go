package history

import "strings"

const (
	toolError    = "<tool_use_error>"
	dontAskWords = "running in don't ask mode"
	safetyWords  = "built-in Claude Code safety check"
)

// wording is a message with which the client refuses a call.
type wording struct {
	starts, holds string
	outcome       Outcome
}

// wordings are tried in order, for logs that have only a result's text. A prompt's own words
// become a result only when nobody could answer it.
var wordings = []wording{
	{"The user doesn't want to", "", Declined},
	{"[Request interrupted by user for tool use]", "", Declined},
	{"User rejected", "", Declined},
	{"Error: No such tool available", "", NotOffered},
	{"No such tool available", "", NotOffered},

	{"Permission ", dontAskWords, ModeDenied},
	{"Permission ", "auto-denied in dontAsk mode", ModeDenied},
	{"Permission ", safetyWords, SafetyDenied},
	{"Permission ", "classifier", ClassifierDenied},
	{"Permission for this action has been denied", "", ClassifierDenied},
	{"Auto mode ", "", ClassifierDenied},
	{"Permission ", "no approval surface", NobodyToAsk},
	{"Permission ", "prompts unavailable", NobodyToAsk},
	{"Permission for this tool use was denied", "", Denied},
	{"Permission to ", "has been denied", RuleDenied},
	{"File ", "denied by your permission settings", RuleDenied},
	{"File ", "deny rule", RuleDenied},
	{"WebFetch denied access", "", RuleDenied},
	{"Skill ", "blocked by permission rules", RuleDenied},

	{"PreToolUse:", "", HookDenied},
	{"Hook PreToolUse:", "asked for confirmation", NobodyToAsk},
	{"Hook PreToolUse:", "", HookDenied},
	{"", "operation blocked by hook", HookDenied},
	{"Permission denied by hook", "", HookDenied},

	{"Claude requested permissions to", "", NobodyToAsk},
	{"This command ", "", NobodyToAsk},
	{"This Bash command ", "", NobodyToAsk},
	{"Compound command ", "", NobodyToAsk},
	{"Command contains ", "", NobodyToAsk},
	{"Contains ", "", NobodyToAsk},
	{"Dangerous rm", "operation detected", NobodyToAsk},
	{"Run outside of the sandbox", "", NobodyToAsk},
	{"Execute skill: ", "", NobodyToAsk},
	{"Cannot ", "while in plan mode", NobodyToAsk},
	{"", "was blocked. For security, Claude Code", NobodyToAsk},
	{"", "can't be checked", NobodyToAsk},
	{"", "requires approval", NobodyToAsk},
	{"", "requires manual approval", NobodyToAsk},
	{"", "requires explicit approval", NobodyToAsk},
}

// outcomeInWords reads a failed call's result. The outcome is empty if it tells of no refusal.
func outcomeInWords(text string) Outcome {
	text = strings.TrimPrefix(text, toolError)
	if strings.HasPrefix(text, "Exit code ") || strings.HasPrefix(text, "String to replace not found") {
		return "" // The rest is a command's output or a file's text.
	}
	for _, w := range wordings {
		if strings.HasPrefix(text, w.starts) && strings.Contains(text, w.holds) {
			return w.outcome
		}
	}
	return ""
}
