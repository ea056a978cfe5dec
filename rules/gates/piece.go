package gates

import (
	"slices"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

// piece is a part of a call, with the evidence that each gate holds on it.
type piece struct {
	index int
	text  string
	at    pattern.Span // Where it stands in the call's argument.

	evidence [len(order)]*ruling
	remarks  []remark
	leads    bool // The client comes to its ruling before it checks the line's commands one by one.

	// ruling is where the evidence so far would stop it. The client's checks of a whole line depend on that.
	*ruling
	finish ruling // What the mode made of a prompt, if it did not leave it one.
}

// remark is a step that decides nothing.
type remark struct {
	gate Gate
	text string
	kind remarkKind
}

type remarkKind uint8

const (
	aside     remarkKind = iota // Something worth knowing, such as a wrapper that was stripped.
	waiver                      // Why the gate's evidence does not count.
	overruled                   // Why a hook's answer does not count.
)

// undecided stands for a piece's ruling while no gate holds evidence on it. It is never changed.
var undecided ruling

// newPiece starts a piece. Matches found from now on belong to it.
func (w *walk) newPiece(text string, at pattern.Span) *piece {
	p := &piece{index: len(w.pieces), text: text, at: at, ruling: &undecided}
	w.pieces = append(w.pieces, p)
	return p
}

// wholePiece starts the piece of a call that has no other.
func (w *walk) wholePiece(text string) *piece {
	return w.newPiece(text, pattern.Span{End: len(w.call.Argument)})
}

// add gives each ruling to its gate, unless it is empty or the gate holds evidence already.
func (p *piece) add(rulings ...ruling) {
	for _, r := range rulings {
		if r.verdict != "" && p.evidence[r.gate.index()] == nil {
			p.set(r)
		}
	}
}

// addRules adds the rule that matches in each list, if any.
func (p *piece) addRules(found hits) {
	p.add(byRule(found.deny), byRule(found.ask), byRule(found.allow))
}

// set gives a ruling to its gate, in place of what the gate holds.
func (p *piece) set(r ruling) {
	p.evidence[r.gate.index()] = &r
	if check := p.evidence[SafetyGate.index()]; check != nil && check.verdict == rules.Deny {
		p.waive(AskGate, refusalFirst)
	}
	p.ruling = p.through(nil)
}

// waive passes over the evidence at a gate, if it holds any.
func (p *piece) waive(gate Gate, why exception) {
	r := p.evidence[gate.index()]
	if r == nil {
		return
	}
	p.evidence[gate.index()] = nil
	p.ruling = p.through(nil)
	p.noteWaiver(*r, why)
}

// noteWaiver says in the trace why a ruling does not count.
func (p *piece) noteWaiver(r ruling, why exception) {
	p.remarks = append(p.remarks, remark{r.gate, r.summary() + ", but " + string(why) + ".", waiver})
}

// prevail makes a ruling the one that stops the piece, whatever the earlier gates hold.
func (p *piece) prevail(r ruling, why exception) {
	for _, gate := range order[:r.gate.index()] {
		p.waive(gate, why)
	}
	p.set(r)
}

// addOverAllow adds a ruling that an allow rule does not get past, even if its gate comes later.
func (p *piece) addOverAllow(r ruling, why exception) {
	if r.gate == ModeGate {
		p.waive(AllowGate, why)
	}
	p.add(r)
}

// about says which path all the evidence so far concerns.
func (p *piece) about(absolute string) {
	for _, r := range p.evidence {
		if r != nil {
			r.path = absolute
		}
	}
}

func (p *piece) remark(gate Gate, text string) {
	p.remarks = append(p.remarks, remark{gate, text, aside})
}

// outcome is the ruling that the piece ends with.
func (p *piece) outcome() *ruling {
	if p.finish.verdict != "" {
		return &p.finish
	}
	return p.ruling
}

// anyPiece reports whether a piece stands at a ruling of the given kind.
func (w *walk) anyPiece(is func(*ruling) bool) bool {
	return slices.ContainsFunc(w.pieces, func(p *piece) bool { return is(p.ruling) })
}
