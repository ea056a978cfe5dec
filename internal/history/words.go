package history

import (
	"slices"
	"strings"
)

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
	{"", "' was blocked by a deny rule", RuleDenied},
	{"", "OutsideWorkingDirectories setting blocks", SettingDenied},
	{"WebFetch denied access", "", RuleDenied},
	{"Skill ", "blocked by permission rules", RuleDenied},

	{"PreToolUse:", "", HookDenied},
	{"Hook PreToolUse:", "asked for confirmation", NobodyToAsk},
	{"Hook PreToolUse:", "", HookDenied},
	{"", "operation blocked by hook", HookDenied},
	{"Permission denied by hook", "", HookDenied},

	{"Claude requested permissions to", "", NobodyToAsk},
	{"Execute skill: ", "", NobodyToAsk},
	{"Cannot ", "while in plan mode", NobodyToAsk},
}

// shellPrompts are phrases from the many prompts for a shell command. Another tool's own error
// could hold one, so they count for shells alone.
var shellPrompts = []string{
	"This command ", "Compound command ", "Command contains ", "Contains ", "Parser aborted", "Redirect involving", "Path contains '..'",
	"Run outside of the sandbox", "was blocked. For security", "can't be checked", "doesn't cover it",
	"needs approval", "requires approval", "require approval", "manual approval", "explicit approval",
}

// isOutput reports whether a failed call's result is a command's output or a file's text.
func isOutput(text string) bool {
	text = strings.TrimPrefix(text, toolError)
	return strings.HasPrefix(text, "Exit code ") || strings.HasPrefix(text, "String to replace not found")
}

// outcomeInWords reads a failed call's result. The outcome is empty if it tells of no refusal.
func outcomeInWords(text string) Outcome {
	text = strings.TrimPrefix(text, toolError)
	for _, w := range wordings {
		if strings.HasPrefix(text, w.starts) && strings.Contains(text, w.holds) && !isOutput(text) {
			return w.outcome
		}
	}
	return ""
}

func isShellPrompt(text string) bool {
	return !isOutput(text) && slices.ContainsFunc(shellPrompts, func(phrase string) bool { return strings.Contains(text, phrase) })
}
