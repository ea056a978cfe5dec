package theme

import (
	"strings"

	"gatewalk/rules"
)

// Selected marks the row that the cursor is on.
const Selected = "▶"

type verdictLook struct {
	mark, word, meaning string
	text, loud, badge   Role
}

func lookOf(verdict rules.Verdict) verdictLook {
	switch verdict {
	case rules.Allow:
		return verdictLook{"✓", "allowed", "Runs without a prompt", Good, GoodLoud, GoodBadge}
	case rules.Deny:
		return verdictLook{"✗", "denied", "Does not run", Bad, BadLoud, BadBadge}
	case rules.Hidden:
		return verdictLook{"∅", "hidden", "The model never sees this tool", Bad, BadLoud, BadBadge}
	case rules.Ask:
		return verdictLook{"?", "asks", "Prompts before it runs", Warn, WarnLoud, WarnBadge}
	case rules.Classifier:
		return verdictLook{"◆", "classifier", "May run, or be refused", Unsure, UnsureLoud, UnsureBadge}
	default:
		return verdictLook{"○", "passes", "Goes on to the next gate", Muted, AccentLoud, AccentBadge}
	}
}

// Of is a verdict's role. For a rule, pass its Behavior.Verdict().
func Of(verdict rules.Verdict) Role { return lookOf(verdict).text }

// Loud is [Of] in bold, for what decides.
func Loud(verdict rules.Verdict) Role { return lookOf(verdict).loud }

// Stamp is a verdict's sign on a ground of its colour, three cells wide.
func Stamp(verdict rules.Verdict) string {
	return lookOf(verdict).badge.Paint(" " + Mark(verdict) + " ")
}

// Mark is a verdict's sign, one cell wide and unpainted. No verdict gives the sign of passing on.
func Mark(verdict rules.Verdict) string { return lookOf(verdict).mark }

// Word is a verdict in one word, unpainted: allowed, denied, hidden, asks or classifier.
func Word(verdict rules.Verdict) string { return lookOf(verdict).word }

// Meaning says what a verdict comes to, unpainted.
func Meaning(verdict rules.Verdict) string { return lookOf(verdict).meaning }

// Verdict is the mark and the word, painted: "✗ denied".
func Verdict(verdict rules.Verdict) string {
	look := lookOf(verdict)
	return look.text.Paint(look.mark + " " + look.word)
}

// Badge is the verdict as a headline, with a space on either side: " ✗ DENIED ".
func Badge(verdict rules.Verdict) string {
	look := lookOf(verdict)
	return look.badge.Paint(" " + look.mark + " " + strings.ToUpper(look.word) + " ")
}

// Verdicts lists the verdicts in the order in which they are taught.
func Verdicts() []rules.Verdict {
	return []rules.Verdict{rules.Allow, rules.Ask, rules.Deny, rules.Classifier, rules.Hidden}
}

// Definition is a verdict's entry in a legend, unpainted. Unlike [Meaning], it stands without a reason beside it.
func Definition(verdict rules.Verdict) string {
	switch verdict {
	case rules.Allow:
		return "Runs without a prompt"
	case rules.Ask:
		return "Prompts first"
	case rules.Deny:
		return "Refused, or would prompt where nobody can answer"
	case rules.Classifier:
		return "Auto mode's classifier decides"
	case rules.Hidden:
		return "The model is never offered the tool"
	default:
		return "A gate has no answer, so the call goes on to the next"
	}
}
