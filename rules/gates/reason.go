package gates

import (
	"gatewalk/rules"
	"gatewalk/rules/shell"
)

// reason sums the decision up for someone who reads nothing else.
func (w *walk) reason(p *piece, d *Decision) string {
	reason := p.why
	if p.rule != nil && p.rule.Behavior != rules.AllowRule && p.verdict != rules.Hidden {
		reason += precedenceLesson(p, d)
	}
	if p.cause == NoRule {
		reason += heldBack(p, d)
	}
	for _, r := range p.remarks {
		if r.kind == overruled && p.verdict != rules.Allow {
			reason += " " + r.text
		}
	}
	if p.finish.verdict != "" {
		reason += " " + p.finish.why
	}
	switch {
	case len(w.pieces) == 1:
		return reason
	case d.Verdict == rules.Allow:
		return "Every piece is approved on its own."
	}
	return "The line gets its verdict from " + shell.Quoted(p.text) + ". " + reason
}

// precedenceLesson points out an allow rule that a stricter rule beat, which surprises people most.
func precedenceLesson(p *piece, d *Decision) string {
	for _, m := range d.Matches {
		if m.bearsOn(p) && m.Rule.Behavior == rules.AllowRule && m.Status.Active() {
			if p.rule.Behavior == rules.DenyRule {
				return " Deny is checked first, so the allow rule " + m.Rule.Text + " cannot override it."
			}
			return " Ask is checked before allow, so " + m.Rule.Text + " cannot override it."
		}
	}
	return ""
}

// heldBack points out an allow rule that matches and is out of effect, since that is then the real cause.
func heldBack(p *piece, d *Decision) string {
	for _, m := range d.Matches {
		if m.bearsOn(p) && m.Rule.Behavior == rules.AllowRule && !m.Status.Active() && m.Status.Hold != rules.InsideOnly {
			return " " + m.Rule.Text + " would allow it, but " + m.Status.Why + "."
		}
	}
	return ""
}
