package gates

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/rules/sandbox"
	"gatewalk/rules/shell"
)

// Block is something that the sandbox stops, or asks about, once the call runs.
type Block struct {
	sandbox.Answer
	Piece int
	Words string       // In brief: "writes ~/.cache".
	Mark  pattern.Span // The word that names the target, or else the command.
}

// runInSandbox takes a call that may run through the last gate. Its verdict stands by then.
func (w *walk) runInSandbox(d *Decision) {
	if d.Verdict.Looseness() == 0 || !w.sandboxConfines() {
		return
	}
	s := bashWalk{walk: w, line: w.shellLine()}
	said := make([][]string, len(d.Pieces))
	var unknown []string
	for i, forecast := range sandbox.Of(w.Policy).Foresee(s.line) {
		c, piece := &s.line.Commands[i], min(i, len(d.Pieces)-1) // A line that is not analysed is one piece.
		for _, met := range forecast.Met {
			if said[piece] = append(said[piece], met.Why); met.Stops() {
				d.Blocks = append(d.Blocks, Block{met.Answer, piece, brief(w.Policy, met.Access), s.placeOf(c, met.Word)})
			} else {
				d.Notes = append(d.Notes, met.Why)
			}
		}
		if forecast.Unknown {
			unknown = append(unknown, shell.Quoted(c.Text))
			said[piece] = append(said[piece], "What else it touches is unknown.")
		}
	}
	for piece, sentences := range said {
		if sentences == nil {
			sentences = []string{"The sandbox stops nothing that it is known to touch."}
		}
		d.Trace = append(d.Trace, Step{Piece: piece, Gate: SandboxGate, Text: strings.Join(slices.Compact(sentences), " ")})
	}
	slices.SortStableFunc(d.Trace, func(a, b Step) int { return a.Piece - b.Piece })
	d.Notes = append(slices.Compact(d.Notes), w.sandboxNote(unknown))
}

// sandboxNote says where the sandbox is switched on, and which commands may be stopped unforeseen.
func (w *walk) sandboxNote(unknown []string) string {
	note := "It runs in the sandbox (" + w.Where(w.Value(rules.KeySandbox).At) + ")."
	if len(unknown) > 1 {
		unknown[0] += " and others"
	}
	if len(unknown) > 0 {
		note += " Beyond what is named, gatewalk does not know the files and hosts of " + unknown[0] + "."
	}
	if w.Place().OS == "darwin" {
		note += " On macOS, what it stops follows the client's documentation."
	}
	return note
}

func brief(p *rules.Policy, access sandbox.Access) string {
	switch kind := access.Action.Kind(); kind {
	case "host":
		if access.Action == sandbox.Poll {
			return "checks " + access.Host() + " for updates"
		}
		return "reaches " + access.Host()
	case "socket":
		return "uses " + access.Target
	default:
		if access.Action == sandbox.Sweep {
			kind = "meet"
		}
		return kind + "s " + p.Place().Short(access.Target)
	}
}

// AnyPiece stands for all the pieces of a call.
const AnyPiece = -1

// WorstBlock returns the first of a piece's blocks that refuses, or else the first that asks, or nil.
func (d *Decision) WorstBlock(piece int) *Block {
	var worst *Block
	for i, block := range d.Blocks {
		if (piece == AnyPiece || block.Piece == piece) && (worst == nil || block.Effect > worst.Effect) {
			worst = &d.Blocks[i]
		}
	}
	return worst
}

// AtSandbox is what the last gate does to a piece, as the verdict that it resembles. It is empty if the piece passes.
func (d *Decision) AtSandbox(piece int) rules.Verdict {
	switch block := d.WorstBlock(piece); {
	case block == nil:
		return ""
	case block.Effect == sandbox.Asks:
		return rules.Ask
	}
	return rules.Deny
}

// Having returns the decision with the blocks that a run of the call is known to have met, before those foreseen.
func (d Decision) Having(p *rules.Policy, met []sandbox.Answer) Decision {
	d.Trace = slices.Clone(d.Trace)
	for _, answer := range slices.Backward(met) {
		wasNeeded := func(b Block) bool { return b.Action == sandbox.Poll && b.Target == answer.Target }
		d.Blocks = slices.DeleteFunc(slices.Clone(d.Blocks), wasNeeded)
		// A forecast names the whole of a cache, where an error names one file in it.
		if slices.ContainsFunc(d.Blocks, func(b Block) bool { return pattern.IsUnder(answer.Target, b.Target) }) {
			continue
		}
		d.Blocks = append([]Block{{Answer: answer, Piece: d.Deciding, Words: brief(p, answer.Access)}}, d.Blocks...)
		isLast := func(s Step) bool { return s.Piece == d.Deciding && s.Gate == SandboxGate }
		if i := slices.IndexFunc(d.Trace, isLast); i >= 0 {
			d.Trace[i].Text = answer.Why
		}
	}
	return d
}
