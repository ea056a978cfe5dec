package rules

// checkCommand checks one command against the rules of a family, and nothing else.
func (w *walk) checkCommand(f family, text string) {
	l := w.newLane(text)
	l.finding = needsApproval(NoRule, "No rule allows it, and it is not a read-only command.")
	if rule := w.find(f, text, func(r *Rule) bool { return r.command.matches(text) }).strictest(); rule != nil {
		l.finding = byRule(rule)
	}
}
