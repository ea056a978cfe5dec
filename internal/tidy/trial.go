package tidy

import (
	"slices"

	"gatewalk/internal/history"
	"gatewalk/rules"
	"gatewalk/rules/advice/fixes"
	"gatewalk/rules/gates"
	"gatewalk/rules/shell/programs"
)

// Trial is what some of a plan's groups come to, on the recorded calls.
type Trial struct {
	Chosen        []*Group
	Change        rules.Change
	Before, After int         // Prompts.
	Left          []Remainder // The prompts after, the most frequent first.
	// Closed counts the risky rules whose risk goes with them. StillOpen has, for the others, the rule that keeps it
	// open, which is nil if it takes none.
	Closed    int
	StillOpen map[*rules.Rule]*rules.Rule
}

// Remainder is some prompts that are alike, and that a plan leaves.
type Remainder struct {
	Label             string
	Prompts, Inferred int
	Example           rules.Call
	Advice            fixes.Remedies // For the example. Only the first few have it.

	first  *call
	isCode bool
}

// promptKind is what a call has in common with others that prompt for the same reason.
type promptKind struct {
	label  string
	isCode bool // It is inline code, or syntax that the client cannot follow.
}

func kindOf(d *gates.Decision) promptKind {
	switch tool := d.Call.Tool; {
	case d.Rule != nil && d.Rule.Behavior == rules.AskRule:
		return promptKind{label: d.Rule.Text}
	case d.Cause == gates.TooComplex:
		return promptKind{"shell that cannot be analysed", true}
	case d.Cause == gates.Outside:
		return promptKind{label: tool + " outside the working directories"}
	case rules.IsShell(tool):
		use := programs.Read(d.Pieces[d.Deciding].Text)
		return promptKind{use.Name, use.Does&programs.RunsCode != 0}
	case tool == rules.WebFetch:
		return promptKind{label: tool + " " + rules.Host(d.Call.Argument)}
	}
	return promptKind{label: d.Call.Tool}
}

// MostAdvised is how many kinds of prompt that are left get advice.
const MostAdvised = 6

// Try decides the recorded calls again, with some of the groups in place.
func (p *Plan) Try(groups []*Group) *Trial {
	t := &Trial{Chosen: groups}
	for _, g := range groups {
		t.Change = t.Change.And(g.Change())
	}
	off := idsOf(t.Change.Off)
	calls := only(p.calls, func(c *call) bool { return c.stake > 0 && (c.asks || c.matchesAny(off)) })
	kinds := p.prompts(calls, t.Change)
	places := map[promptKind]int{}
	for i, c := range calls {
		if c.asks {
			t.Before += c.stake
		}
		if kinds[i] == nil {
			continue
		}
		if _, known := places[*kinds[i]]; !known {
			places[*kinds[i]] = len(t.Left)
			t.Left = append(t.Left, Remainder{Label: kinds[i].label, Example: c.today, first: c, isCode: kinds[i].isCode})
		}
		left := &t.Left[places[*kinds[i]]]
		left.Prompts, left.Inferred, t.After = left.Prompts+c.stake, left.Inferred+c.inferred, t.After+c.stake
	}
	slices.SortStableFunc(t.Left, func(a, b Remainder) int { return b.Prompts - a.Prompts })
	p.advise(t)
	t.checkRisks(p.Policy.InMode(rules.Manual).With(t.Change))
	return t
}

// prompts says how each of some calls prompts after a change. It is nil for one that does not.
func (p *Plan) prompts(calls []*call, change rules.Change) []*promptKind {
	kinds, recall := make([]*promptKind, len(calls)), recaller(change)
	var open []*call
	var places []int
	for i, c := range calls {
		var known bool
		if kinds[i], known = recall(c); !known {
			open, places = append(open, c), append(places, i)
		}
	}
	p.decide(open, change, func(i int, d *gates.Decision) { kinds[places[i]] = open[i].promptOf(d) })
	return kinds
}

func (t *Trial) checkRisks(after *rules.Policy) {
	t.StillOpen = map[*rules.Rule]*rules.Rule{}
	for _, g := range t.Chosen {
		for _, e := range only(g.Remove, func(e Entry) bool { return e.Reason == Risky }) {
			if verdict, winner := gates.Verdict(after, e.Risk.Example); verdict == rules.Allow {
				t.StillOpen[e.Rule] = winner
			} else {
				t.Closed++
			}
		}
	}
}

func (p *Plan) advise(t *Trial) {
	var recent fixes.Recent
	for _, c := range p.calls {
		if c.Outcome == history.Declined && len(recent.Declined) < fixes.MostRecent {
			recent.Declined = append(recent.Declined, c.today)
		}
	}
	for i := range t.Left[:min(len(t.Left), MostAdvised)] {
		c := t.Left[i].first
		after := c.policy.With(carryOver(t.Change, c.policy))
		t.Left[i].Advice = fixes.Find(after, new(gates.Outline(after, c.today)), fixes.LetRun, nil, recent)
	}
}

// SandboxTrial is what the sandbox would have made of the latest shell calls, with the default plan in place.
type SandboxTrial struct {
	Change rules.Change
	Calls  int // How many were tried.
	Saves  int // The prompts that would go, without those of the broken calls.
	// Unasked are harmful or declined calls that would run, and Broken those that would fail or be stopped.
	Unasked, Broken []rules.Call
}

// offerSandbox adds a group for the sandbox, where much of what is left is code that no rule should allow.
func (p *Plan) offerSandbox() {
	const leastCode, mostTried = 10, 1000
	code := 0
	for _, left := range p.Default.Left {
		if left.isCode {
			code += left.Prompts
		}
	}
	change, ok := fixes.SandboxApproval(p.Policy)
	if !ok || code < max(leastCode, p.Default.After/4) {
		return
	}
	calls := only(p.calls, func(c *call) bool { return c.today.Tool == rules.Bash && c.stake > 0 })
	calls = calls[:min(len(calls), mostTried)]
	prompts, runs := p.prompts(calls, p.Default.Change), make([]bool, len(calls))
	p.decide(calls, p.Default.Change.And(change), func(i int, d *gates.Decision) { runs[i] = d.Verdict == rules.Allow })
	trial, boxed := &SandboxTrial{Change: change}, p.Policy.With(change)
	for i, c := range calls {
		trial.Calls += c.times
		isHarmful := fixes.Does(boxed, c.today)&programs.Severe&^programs.RunsCode != 0 || c.Outcome == history.Declined
		switch {
		case c.Outcome != history.Declined && !fixes.WorksInSandbox(boxed, c.today):
			trial.Broken = append(trial.Broken, c.today)
		case prompts[i] != nil && runs[i]:
			if trial.Saves += c.stake; isHarmful {
				trial.Unasked = append(trial.Unasked, c.today)
			}
		}
	}
	if trial.Saves >= leastCode {
		p.Groups = append(p.Groups, &Group{Kind: UseSandbox, Source: change.Sources()[0], Sandbox: trial})
	}
}
