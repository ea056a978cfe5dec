package advice

import (
	"strings"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// obstacle says why no allow rule is offered.
func (f *fixer) obstacle() string {
	p, d := f.p, f.d
	if managedOnly := p.Value(rules.KeyManagedRulesOnly); managedOnly.Text == "true" && (d.Cause == gates.NoRule || d.Cause == gates.Outside) {
		return "No rule of yours can help: managed settings allow only their own rules (" + p.Where(managedOnly.At) + "). Ask your administrator."
	}
	blocked := d.Deciding
	for i, piece := range d.Pieces {
		if piece.Verdict != rules.Allow && d.Pieces[blocked].Cause == gates.NoRule && piece.Cause != gates.NoRule {
			blocked = i
		}
	}
	switch piece := d.Pieces[blocked]; piece.Cause {
	case gates.NotOffered:
		return "No allow rule can help, because the model is not offered the tool."
	case gates.ProtectedPath:
		return "No allow rule can approve a write to a protected path. It needs approval each time."
	case gates.DangerousRm:
		return "No allow rule can approve this removal. Name a narrower path."
	case gates.TooComplex:
		return "No narrow rule can approve shell that the client cannot analyse. Use simpler commands, or put it in a script and allow that."
	case gates.ShellCheck:
		return "No narrow rule can lift this check of the client's." + f.separately()
	case gates.ByHook:
		return "No rule overrides the hook's answer. Change the hook."
	case gates.PlanBlocks:
		return "No allow rule approves a change in plan mode."
	case gates.NeedsPerson:
		return "No rule can answer for a person."
	case gates.OutsideBlock:
		return "No allow rule lifts the block on paths outside the working directories."
	case gates.Outside:
		return "No narrow rule takes this call outside the working directories."
	default:
		if secret.Holds(piece.Text) {
			return "A rule for it would hold a credential. Pass that through the environment or a file instead."
		}
	}
	return "No narrow rule approves it, and a broad one would let too much else run."
}

// separately says so if a line's first command and the rest would each run as a call of its own.
func (f *fixer) separately() string {
	first, rest, ok := strings.Cut(f.d.Call.Argument, " && ")
	for _, part := range []string{first, rest} {
		if verdict, _ := gates.Verdict(f.p, rules.Call{Tool: f.d.Call.Tool, Argument: part}); !ok || verdict != rules.Allow {
			return ""
		}
	}
	return " As two calls, both would run: " + code(first) + ", then " + code(rest) + "."
}
