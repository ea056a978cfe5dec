package replay

import (
	"gatewalk/internal/history"
	"gatewalk/rules"
)

// Standing says how today's verdict compares with the recorded one.
type Standing uint8

// The standings.
const (
	Undecided Standing = iota // The client reached no verdict.
	Same
	Changed
	// Unclear is for a log that does not show the verdict, or shows that something decided which
	// gatewalk cannot play again, such as a hook.
	Unclear
)

// Standing compares the verdicts.
func (r *Replay) Standing() Standing {
	recorded, today := r.Outcome.Verdict(), r.Today.Verdict
	switch {
	case recorded == "":
		return Undecided
	case r.changedByDraft():
		return Changed
	// Counting these where they agree, and not where they do not, would flatter.
	case r.PromptUnclear() && today != rules.Deny && today != rules.Hidden, r.Unplaced():
		return Unclear
	case recorded == today || r.agrees():
		return Same
	case r.blindSpot().Kind != "":
		return Unclear
	}
	return Changed
}

// Confirmed reports whether today's settings bear out a refusal, and hold what made it.
func (r *Replay) Confirmed() bool {
	switch d := &r.Today; r.Outcome {
	case history.HookDenied:
		return len(d.Hooks) > 0
	case history.SandboxBlocked:
		return len(d.Blocks) > 0
	default:
		return r.Spared && len(d.Blocks) > 0 || r.Outcome.Refused() && d.Verdict != rules.Ask && r.agrees()
	}
}

// Agreement counts recorded calls by their standing.
type Agreement struct{ Same, Changed, Unclear int }

// Add counts one more.
func (a *Agreement) Add(standing Standing) {
	switch standing {
	case Same:
		a.Same++
	case Changed:
		a.Changed++
	case Unclear:
		a.Unclear++
	case Undecided:
	}
}

// Calls is how many were counted.
func (a Agreement) Calls() int { return a.Same + a.Changed + a.Unclear }
