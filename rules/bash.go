package rules

import "strings"

// checkBash checks each command of a shell line.
func (w *walk) checkBash() {
	for text := range strings.SplitSeq(w.call.Argument, "&&") {
		w.checkCommand(bashFamily, strings.TrimSpace(text))
	}
}

func (w *walk) checkCommand(f family, text string) {
	l := w.newLane(text)
	l.finding = needsApproval(NoRule, "No rule allows it, and it is not a read-only command.")
	if rule := w.find(f, text, func(r *Rule) bool { return r.command.matches(text) }).strictest(); rule != nil {
		l.finding = byRule(rule)
	}
}

// sandboxStandsIn reports whether the sandbox replaces the prompt of an ask rule for all of Bash.
func (w *walk) sandboxStandsIn() bool { return false }
