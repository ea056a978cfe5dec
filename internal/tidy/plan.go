// Package tidy plans edits, and finds out what they would do: the allow lists that a history calls for,
// lint's repairs, and the fix for one call.
package tidy

import (
	"slices"

	"gatewalk/internal/history/replay"
	"gatewalk/rules"
	"gatewalk/rules/advice/fixes"
	"gatewalk/rules/advice/lint"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/gates"
	"gatewalk/settings"
	"gatewalk/settings/edit"
)

// EnoughCalls is how many recorded calls it takes before a rule is dropped for being unused.
const EnoughCalls = 200

// Plan is the allow lists that a person should have, as groups of edits. It removes no deny or ask rule.
type Plan struct {
	Limits
	Policy  *rules.Policy
	Groups  []*Group
	Default *Trial // Of the groups that are on unless the person says otherwise.
	Calls   int    // How many were recorded.
	Partial bool
	// Of the Recorded prompts, the log does not show the Inferred ones, and the Solved ones would not come today.
	Recorded, Inferred, Solved int

	calls    []*call
	uses     map[ruleID]use
	marks    map[*rules.Rule]lint.Finding
	guards   *rules.Policy // Without any allow rule.
	chooser  *fixes.Chooser
	progress func(done, total int)
}

// use counts the calls that an allow rule matches, and those of them that no prompt is recorded for.
type use struct{ matched, spared int }

// Group is edits of one file that are made, or left, together.
type Group struct {
	Kind        Kind
	Source      *rules.Source
	Shared      bool // Other people, or other machines, get its file.
	Default     bool // It is part of the plan unless the person switches it off.
	Remove, Add []Entry
	Sandbox     *SandboxTrial
}

// Kind says what a group does.
type Kind uint8

// The kinds, in the order of a plan.
const (
	Narrow     Kind = iota // Risky rules give way to what was used of them.
	DropRisky              // Risky rules, of which too few calls tell what is needed.
	Allow                  // Rules for what keeps prompting.
	Merge                  // One-offs give way to a rule that covers them.
	DropDead               // Rules that do nothing.
	DropUnused             // Rules that have not been needed, or only once.
	UseSandbox
	kinds
)

// Entry is a rule that comes or goes.
type Entry struct {
	*rules.Rule
	Reason Reason    // Why it goes.
	Risk   risk.Risk // What a Risky one opens, or that nothing is known of a new one.
	// A rule that comes spares so many Prompts, some of them Inferred, such as that of Example.
	Prompts, Inferred int
	Example           rules.Call
}

// Change returns what a group does to the settings.
func (g *Group) Change() (change rules.Change) {
	if g.Sandbox != nil {
		return g.Sandbox.Change
	}
	for _, entry := range g.Remove {
		change.Off = append(change.Off, entry.Rule)
	}
	for _, entry := range g.Add {
		change.Add = append(change.Add, entry.Rule)
	}
	return change
}

// Limits narrow a plan. The zero value asks for all of it.
type Limits struct {
	OnlyAdd    bool          // Written rules stay as they are, and the plan is only shown.
	Everywhere bool          // The calls are of many projects, so new rules go to user settings.
	Rules      []*rules.Rule // If there are any, the plan only replaces some of these.
}

// Uses counts the calls that each rule of a replayer's settings matches.
func (h *History) Uses(r *replay.Replayer) map[*rules.Rule]int {
	p, uses := h.begin(r, Limits{}), map[*rules.Rule]int{}
	p.count("", nil)
	for _, rule := range r.Base.Rules() {
		uses[rule] = p.uses[idOf(rule)].matched
	}
	return uses
}

// Plan works out the plan for a replayer's settings.
func (h *History) Plan(r *replay.Replayer, limits Limits) *Plan {
	p := h.begin(r, limits)
	rewrites := !limits.OnlyAdd && !r.Base.Launch().IsOneOfMany()
	if rewrites && limits.Rules == nil {
		p.marks = lint.Marks(lint.Run(r.Base))
	}
	home := p.home()
	p.guards = withoutGrants(r.Base)
	p.count(home, only(r.Base.Home(home).Rules, func(rule *rules.Rule) bool { return rewrites && p.looksSuspect(rule) }))
	for _, scope := range []rules.Scope{rules.Local, rules.User, rules.Project} {
		f := &file{Plan: p, source: r.Base.Home(scope), takesNew: scope == home, oneOffs: map[string]bool{}}
		if rewrites && edit.Editable(f.source) == nil && r.Base.SourceStatus(f.source).Active() {
			f.judge()
		}
		p.offer(f.groups(), r.Host)
	}
	p.Default = p.Try(only(p.Groups, func(g *Group) bool { return g.Default }))
	if rewrites && limits.Rules == nil {
		p.offerSandbox()
	}
	return p
}

// offer adds the groups of one file. Only those that touch nobody else, and that the calls bear out, are on.
func (p *Plan) offer(groups []*Group, host settings.Host) {
	if len(groups) == 0 {
		return
	}
	source := groups[0].Source
	isShared := source.NeedsTrust
	if file, ok := host.OnDisk(source.File); ok && !isShared {
		_, isShared = settings.TrackedAs(file)
	}
	for _, g := range groups {
		// In user settings a rule counts in projects whose calls were not read.
		isOwn := source.Scope == rules.Local && g.Kind != DropRisky || source.Scope == rules.User && g.Kind == DropDead
		g.Shared, g.Default = isShared, isOwn && !isShared || p.OnlyAdd
	}
	p.Groups = append(p.Groups, groups...)
}

func (h *History) begin(r *replay.Replayer, limits Limits) *Plan {
	r.Running = nil // A rule outlasts the flags of any session.
	return &Plan{
		Limits: limits, Policy: r.Base, Calls: h.Calls, Partial: h.Partial, calls: h.prepare(r),
		uses: map[ruleID]use{}, chooser: fixes.NewChooser(r.Base), progress: r.Progress,
	}
}

// count decides every call under today's settings. While a call is still parsed, it also notes what the file for
// new rules will want to know: what the call needs without the likely suspects.
func (p *Plan) count(home rules.Scope, likely []*rules.Rule) {
	off, without := idsOf(likely), policiesWith(p.calls, rules.Change{Off: likely})
	p.decide(p.calls, rules.Change{}, func(i int, d *gates.Decision) {
		c := p.calls[i]
		switch c.weigh(d); {
		case c.stake == 0:
		case c.matchesAny(off):
			c.note(d, nil, "")
			c.note(new(gates.Outline(without[c.policy], c.today)), off, home)
		case c.asks:
			c.note(d, nil, home)
		}
	})
	for _, c := range p.calls {
		for _, at := range c.matches {
			p.uses[at] = use{p.uses[at].matched + c.times, p.uses[at].spared + c.times - c.prompted}
		}
		p.Recorded, p.Inferred = p.Recorded+c.prompted+c.inferred, p.Inferred+c.inferred
		if !c.asks {
			p.Solved += c.prompted
		}
	}
	p.shareUses()
}

// shareUses gives a path rule that is written twice the uses of its twin, since a decision names only one of them.
func (p *Plan) shareUses() {
	inFile := func(at ruleID) ruleID { return ruleID{rules.Position{File: at.at.File}, at.text} }
	twins := map[ruleID]use{}
	for at, used := range p.uses {
		twins[inFile(at)] = used
	}
	for _, rule := range p.Policy.Rules() {
		if id := idOf(rule); p.uses[id].matched == 0 && rule.Behavior == rules.AllowRule {
			p.uses[id] = twins[inFile(id)]
		}
	}
}

func withoutGrants(p *rules.Policy) *rules.Policy {
	setup := p.Setup()
	setup.Sources = slices.Clone(setup.Sources)
	for i, source := range setup.Sources {
		setup.Sources[i] = new(*source)
		setup.Sources[i].Rules = only(source.Rules, func(rule *rules.Rule) bool { return rule.Behavior != rules.AllowRule })
	}
	return rules.Merge(setup)
}

// home returns the scope for the rules that remove prompts, or "". It is never the project's: one
// person's approvals do not speak for a team.
func (p *Plan) home() rules.Scope {
	scopes := []rules.Scope{rules.Local, rules.User}
	isHere := func(c *call) bool { return loads(c.policy, p.Policy.Home(rules.Local)) }
	switch {
	case p.Rules != nil:
		return ""
	case p.Everywhere || !slices.ContainsFunc(p.calls, isHere):
		scopes = scopes[1:]
	}
	scope, _ := probe.Home(p.Policy, rules.AllowRule, scopes...)
	return scope
}
