package report

import (
	"slices"
	"strings"

	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/advice/phrases"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// isBlocked reports whether the sandbox is all that stands in a call's way.
func isBlocked(d *gates.Decision) bool { return d.Verdict == rules.Allow && len(d.Blocks) > 0 }

// Deciding is the piece that holds a call up: for its verdict, or else in the sandbox.
func Deciding(d *gates.Decision) int {
	if isBlocked(d) {
		return d.WorstBlock(gates.AnyPiece).Piece
	}
	return d.Deciding
}

// Badge is the verdict as a headline, with what the sandbox then does to a call that is allowed.
func Badge(d *gates.Decision) string {
	switch {
	case !isBlocked(d):
		return theme.Badge(d.Verdict)
	case d.AtSandbox(gates.AnyPiece) == rules.Ask:
		return theme.BadgeThen(d.Verdict, rules.Ask, "asks")
	}
	return theme.BadgeThen(d.Verdict, rules.Deny, "blocked")
}

// Headline is the verdict and what decided it, with its scope, file and line, on one line. The
// rule's text gives way before its place does.
func Headline(p *rules.Policy, d *gates.Decision, width int) string {
	withCause := func(meaning, cause string) string {
		return layout.Truncate(Badge(d)+" "+theme.Strong.Paint(meaning)+theme.Muted.Paint(" · "+cause), width)
	}
	switch {
	case isBlocked(d):
		return withCause("in the sandbox", safe.Line(d.WorstBlock(gates.AnyPiece).Words))
	case d.Rule == nil:
		return withCause(phrases.OfVerdict(d.Verdict).Meaning, lineCause(d))
	}
	lead, text, where := Badge(d)+" "+By(d), safe.Line(d.Rule.Text), safe.Line(scopedPlace(p, d.Rule))
	room := width - layout.Width(lead) - 2
	if layout.Width(text+where) > room && d.Rule.Source.Kind == rules.SettingsSource && d.Rule.At.File != "" {
		where = safe.Line(p.Where(d.Rule.At)) // The file's name implies the scope.
	}
	text = layout.Truncate(text, max(room-layout.Width(where), room/3))
	return lead + theme.Strong.Paint(text) + "  " + theme.Muted.Paint(layout.TruncateLeft(where, room-layout.Width(text)))
}

// lineCause names the deciding piece's cause. A line that runs owes that to each piece, and is not read-only
// because its first command is.
func lineCause(d *gates.Decision) string {
	causes := []string{Because(d, d.Deciding)}
	for i := range d.Pieces {
		if cause := Because(d, i); d.Verdict == rules.Allow && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return strings.Join(causes, ", ")
}

func scopedPlace(p *rules.Policy, rule *rules.Rule) string {
	return rule.Source.Label() + " · " + p.Where(rule.At)
}

// By is the words between a verdict and its rule.
func By(d *gates.Decision) string {
	if d.Rule.Behavior == rules.AskRule && d.Verdict != rules.Ask {
		return "by the ask rule " // Or it would be taken for a deny rule.
	}
	return "by "
}

// Winner is the one rule that a verdict is owed to, or nil. A line that runs owes that to each of its pieces.
func Winner(d *gates.Decision) *rules.Rule {
	hasOwnCause := func(piece gates.Piece) bool { return piece.Rule != d.Rule }
	if isBlocked(d) || d.Verdict == rules.Allow && slices.ContainsFunc(d.Pieces, hasOwnCause) {
		return nil
	}
	return d.Rule
}

// Because says in a few safe words what decided a piece: its rule, or else its cause, as "no rule; nobody to ask".
func Because(d *gates.Decision, i int) string {
	piece := d.Pieces[i]
	if piece.Rule != nil {
		return safe.Line(piece.Rule.Text)
	}
	// The verdict itself says "classifier", and a cause that also finishes the walk is named once.
	saysMore := d.Finish != "" && d.Finish != gates.Classified && d.Finish != piece.Cause
	if saysMore && piece.Verdict == d.Verdict && (phrases.OfCause(piece.Cause).Prompts || i == d.Deciding) {
		return causeName(piece) + "; " + phrases.OfCause(d.Finish).Name
	}
	return causeName(piece)
}

// causeName names a piece's cause as finely as the piece tells it.
func causeName(piece gates.Piece) string {
	isVague := piece.Cause == gates.ShellCheck || piece.Cause == gates.NoRule
	if piece.Objection == gates.WindowsPath || piece.Objection != "" && isVague {
		return string(piece.Objection)
	}
	if piece.Cause == gates.TooComplex && piece.Objection == gates.RiskyArguments { // As plain a line as `source x`.
		return "needs an exact rule"
	}
	return phrases.OfCause(piece.Cause).Name
}

// Why is the reason for a verdict, less what the headline, the walk and the list of rules show
// beside it. It is not yet safe, and may be empty if there is a [Winner].
func Why(p *rules.Policy, d *gates.Decision) string {
	switch {
	case isBlocked(d):
		return whyBlocked(d)
	case len(d.Blocks) > 0 && d.WorstBlock(gates.AnyPiece).At.File == "": // The walk shows what a default stops.
		return strings.Join(append(reasons(p, d), "If it is approved, the sandbox holds it up."), " ")
	case len(d.Blocks) > 0:
		return strings.Join(append(reasons(p, d), "If it is approved:", d.WorstBlock(gates.AnyPiece).Why), " ")
	case d.Verdict == rules.Allow && len(d.Pieces) > 1:
		return d.Reason
	}
	return strings.Join(reasons(p, d), " ")
}

// reasons are the sentences of the deciding piece's steps that say more than the headline.
func reasons(p *rules.Policy, d *gates.Decision) []string {
	var sentences []string
	for _, step := range d.Trace {
		byWinner := step.Rule != nil && step.Rule == d.Rule && step.Gate == gates.GateOf(step.Rule.Behavior)
		obvious := byWinner && step.Rule.Tool == d.Call.Tool && step.Verdict != rules.Hidden
		overruled := step.Gate == gates.HooksGate && p.Question().Hook != "" && d.Verdict != rules.Allow
		if step.Piece == d.Deciding && (step.Verdict != "" && !obvious || overruled) {
			sentences = append(sentences, step.Text)
		}
	}
	return sentences
}

// whyBlocked gives the reasons for the first few blocks.
func whyBlocked(d *gates.Decision) string {
	const most = 3
	var sentences []string
	for _, block := range d.Blocks {
		if len(sentences) < most && !slices.Contains(sentences, block.Why) {
			sentences = append(sentences, block.Why)
		}
	}
	return strings.Join(sentences, " ")
}

// Causes finds what holds a call up in the text that it was read from, and underlines the deciding piece's.
// It marks nothing if that would be the whole call.
func Causes(d *gates.Decision, text string) (marks []layout.Mark) {
	const most = 40 // More than any window can show.
	shift, whole := strings.LastIndex(text, d.Call.Argument), len(strings.TrimSpace(d.Call.Argument))
	mark := func(span pattern.Span, verdict rules.Verdict, quiet bool) {
		if length := span.End - span.Start; length > 0 && length < whole && len(marks) < most {
			span.Start, span.End = span.Start+shift, span.End+shift
			marks = append(marks, layout.Mark{Span: span, Role: theme.Of(verdict), Quiet: quiet})
		}
	}
	switch {
	case shift < 0:
	case isBlocked(d):
		for i, block := range d.Blocks[:min(len(d.Blocks), most)] {
			mark(block.Mark, d.AtSandbox(block.Piece), i > 0)
		}
	case d.Verdict != rules.Allow:
		for i, piece := range slices.Concat(d.Pieces[d.Deciding:], d.Pieces[:d.Deciding]) {
			for _, span := range piece.Marks {
				if piece.Verdict == d.Verdict {
					mark(span, d.Verdict, i > 0)
				}
			}
		}
	}
	return marks
}

// Standing says in a few plain words how a matching rule fared.
func Standing(d *gates.Decision, m gates.Match) string {
	piece := d.Pieces[m.Piece]
	switch {
	case m.Status.Hold == rules.Untrusted, m.Status.Hold == rules.SetAside: // The other holds need no more words.
		return HoldWords(m.Status.Hold)
	case m.Rule == d.Rule && Winner(d) == nil:
		return "matches"
	case !m.Status.Active() || piece.Rule != nil || !d.Beaten(m):
		return d.Standing(m)
	case m.Rule.Behavior != rules.AllowRule:
		return "overruled"
	case piece.Cause == gates.Outside:
		return "not for this path"
	case piece.Gate == gates.SafetyGate:
		return "safety check wins"
	}
	return "another check wins"
}

// OtherModes says in which modes the verdict is another, or that it is the same verdict in all. It is safe.
func OtherModes(e *advice.Explanation) string {
	var clauses []string
	for _, verdict := range theme.Verdicts() {
		var modes []string
		for _, in := range e.Modes {
			if in.Verdict == verdict && verdict != e.Verdict {
				modes = append(modes, strings.TrimSuffix(in.Mode.Label(), "Permissions"))
			}
		}
		if modes != nil {
			clauses = append(clauses, theme.Word(verdict)+" in "+strings.Join(modes, ", "))
		}
	}
	if clauses == nil {
		return "the same verdict in all"
	}
	return strings.Join(clauses, " · ")
}
