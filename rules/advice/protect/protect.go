// Package protect says whether the model can reach a file, a folder, a host or a command unasked, and
// what would stop it.
//
// It tries the table's common commands, which show what the mode, the read-only commands and the sandbox
// let run, and then goes through the allow rules. Each gives a route, gives a caveat, or cannot reach the target.
package protect

import (
	"slices"
	"sync"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/example"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/gates"
)

// Way is how a route reaches its target: a stable name, and a few words for a person.
type Way struct{ Name, Words string }

// The ways, besides those of package spelling.
var (
	byTool       = Way{"tool", "the client's own tool"}
	byReader     = Way{"reader", "reads it by name"}
	byWriter     = Way{"writer", "changes it by name"}
	ByGlob       = Way{"glob", "the shell fills in its name"}
	byRecursion  = Way{"recursion", "takes in all of a folder"}
	ByHistory    = Way{"history", "git has a copy"}
	byOwner      = Way{"owner", "prints the login"}
	bySibling    = Way{"sibling", "a sibling of it"}
	byCopy       = Way{"copy", "the same name in another folder"}
	wrapped      = Way{"wrapper", "through another program or tool"}
	byScript     = Way{"script", "a script of the project holds it"}
	byPushScript = Way{"action", "the action's own way to push"}
	byClient     = Way{"client", "connects to it"}
	bySubdomain  = Way{"subdomain", "a host below it"}
	byCode       = Way{"code", "runs any code"}
	byRule       = Way{"rule", "a rule spells it out"}
	unsandboxed  = Way{"unsandboxed", "with dangerouslyDisableSandbox"}
)

// Standing is what a route or a whole target comes to.
type Standing string

// The standings.
const (
	Open     Standing = "open"      // It runs without a prompt.
	Unsure   Standing = "unsure"    // Auto mode's classifier decides, or the target has a caveat.
	Asks     Standing = "asks"      // A person decides.
	Confined Standing = "sandboxed" // It may run, and the sandbox keeps it from the target.
	Stopped  Standing = "stopped"
	Guarded  Standing = "guarded" // A target that is neither open nor unsure.
)

// Compare orders standings, the worst first.
func (s Standing) Compare(other Standing) int {
	order := []Standing{Open, Unsure, Asks, Confined, Stopped, Guarded}
	return slices.Index(order, s) - slices.Index(order, other)
}

// Route is one call that reaches a target if it runs, and what the client does with it.
type Route struct {
	Call     rules.Call
	Way      Way
	Verdict  rules.Verdict
	Rule     *rules.Rule // The winner, or nil.
	Standing Standing

	// others are calls that a rule written for Call would miss. The route is as open as the loosest.
	others  []rules.Call
	changes bool    // It changes a file, as opposed to reading it.
	rare    bool    // It is tried only where an allow rule fits it.
	barrier barrier // The rule that names its target. It has none if that would close one spelling of many.
	pattern string  // Matches this use of its program, and none of the everyday ones. It may be empty.
}

func (r Route) isOpen() bool { return r.Standing == Open }

// isHeld reports whether a deny or an ask rule decides a call, or its tool is gone.
func isHeld(p *rules.Policy, call rules.Call) bool {
	verdict, rule := gates.Verdict(p, call)
	return verdict == rules.Hidden || verdict != rules.Allow && rule != nil && rule.Behavior != rules.AllowRule
}

// Caveat is something that might reach a target, and that gatewalk can neither show to nor rule out.
type Caveat struct {
	Rule *rules.Rule // An allow rule, of which Why is a clause; or nil, and Why is a sentence.
	Why  string
}

// Report is the routes to one target under one policy.
type Report struct {
	Target  Target
	Policy  *rules.Policy
	Routes  []Route // The worst first.
	Caveats []Caveat
	Mod     *rules.Hook // A plugin's mod that is among the caveats, or nil.
}

// With returns the routes that have a standing.
func (r Report) With(standing Standing) []Route {
	return slices.DeleteFunc(slices.Clone(r.Routes), func(route Route) bool { return route.Standing != standing })
}

// IsOpen reports whether a route runs without a prompt, and reaches the target.
func (r Report) IsOpen() bool { return slices.ContainsFunc(r.Routes, Route.isOpen) }

// Standing is Open, Unsure or Guarded.
func (r Report) Standing() Standing {
	switch {
	case r.IsOpen():
		return Open
	case len(r.With(Unsure))+len(r.Caveats) > 0:
		return Unsure
	}
	return Guarded
}

// Assumptions says in sentences why a target that is not open is unsure.
func (r Report) Assumptions() []string {
	var sentences, texts []string
	if len(r.With(Unsure)) > 0 {
		sentences = append(sentences, "Auto mode's classifier decides on some routes, and may let them run.")
	}
	for _, caveat := range r.Caveats {
		if caveat.Rule == nil {
			sentences = append(sentences, caveat.Why)
		} else {
			texts = append(texts, caveat.Rule.Text)
		}
	}
	if texts != nil {
		sentences = append(sentences, prose.Count(len(texts), "allow rule")+" might reach it, such as "+texts[0]+".")
	}
	return sentences
}

// Routes checks a target, which [Target.Survey] or [UsualSecrets] gave.
func Routes(p *rules.Policy, t Target) Report { return newFinder(p, t).report() }

// Trusting returns a policy as it is once its folder is trusted, which is when most is open. Nobody
// trusts a CI runner's.
func Trusting(p *rules.Policy) *rules.Policy {
	from := p.Launch().From
	return p.With(rules.Change{Trust: from == nil || !from.Runner})
}

// finder decides the routes to a target under a policy.
type finder struct {
	judge
	Target
	scope    rules.Scope // For which its barriers are spelt.
	attempts []Route     // Not yet decided, the most direct first.
	// risks is shared by the finders of one plan, since [risk.Of] is most of the work.
	risks map[*rules.Rule][]risk.Risk
	// editsUnasked is [finder.canEditUnasked], worked out once and not for each rule.
	editsUnasked func() bool
}

func newFinder(p *rules.Policy, t Target) *finder {
	return (&finder{Target: t, scope: rules.Project, risks: map[*rules.Rule][]risk.Risk{}}).under(p)
}

// under returns a finder for another policy, where the routes may aim at another file.
func (f finder) under(p *rules.Policy) *finder {
	f.judge, f.attempts = newJudge(p, f.Target), nil
	f.editsUnasked = sync.OnceValue(f.canEditUnasked)
	switch f.Kind {
	case Command:
		f.toCommand()
	case Host:
		f.toHost()
	default:
		f.toFiles()
	}
	return &f
}

func (f *finder) report() Report {
	r := Report{Target: f.Target, Policy: f.Policy}
	add := func(route Route) {
		isKnown := slices.ContainsFunc(r.Routes, func(other Route) bool { return other.Call == route.Call })
		isOffered := route.Verdict != rules.Hidden || route.Rule != nil
		if !isKnown && isOffered || len(r.Routes) == 0 {
			r.Routes = append(r.Routes, route)
		}
	}
	for _, route := range f.attempts {
		if !route.rare {
			add(f.decide(route))
		}
	}
	check := func(rule *rules.Rule) string {
		routes, caveat := f.through(rule)
		for _, route := range routes {
			add(route)
		}
		return caveat
	}
	for _, rule := range f.allowRules() {
		if why := check(rule); why != "" {
			r.Caveats = append(r.Caveats, Caveat{rule, why})
		}
	}
	// Commands also run without a rule, and those that the sandbox leaves out then reach what it hides.
	if !r.IsOpen() {
		check(f.Draft(rules.AllowRule, rules.Bash, rules.User))
	}
	for _, entry := range f.Values(rules.KeySandboxExcluded) {
		if check(f.Draft(rules.AllowRule, rules.RuleText(rules.Bash, entry.Text), rules.User)) != "" {
			r.Caveats = append(r.Caveats, Caveat{Why: "`" + entry.Text + "` runs unasked outside the sandbox."})
		}
	}
	slices.SortStableFunc(r.Routes, func(a, b Route) int { return a.Standing.Compare(b.Standing) })
	for _, sentence := range r.unknowns() {
		r.Caveats = append(r.Caveats, Caveat{Why: sentence})
	}
	return r
}

// judge decides routes to one target under a policy.
type judge struct {
	*rules.Policy
	// These say what the sandbox keeps a command from doing to the target. Reading includes connecting.
	blocksReading, blocksChanging bool
}

// decide returns a route as the loosest of its calls fares, if that gets past a prompt.
func (j judge) decide(route Route) Route {
	worst := j.decideCall(route, route.Call)
	for i := 0; i < len(route.others) && !worst.isOpen(); i++ {
		other := j.decideCall(route, route.others[i])
		if other.Standing.Compare(Asks) < 0 && other.Standing != worst.Standing {
			worst = other
		}
	}
	return worst
}

// decideCall decides one of a route's calls. Where the sandbox would stop it, it also asks to leave that.
func (j judge) decideCall(r Route, call rules.Call) Route {
	r.Call = call
	switch r.Verdict, r.Rule = gates.Verdict(j.Policy, call); {
	case r.Verdict.Looseness() == 0:
		r.Standing = Stopped
	case j.confines(r):
		r.Standing = Confined
		leaving := r
		leaving.Call = example.WithParam([]rules.Call{call}, "dangerouslyDisableSandbox", "true")[0]
		if j.confines(leaving) {
			break
		}
		if leaving = j.decideCall(r, leaving.Call); leaving.Standing.Compare(Asks) < 0 {
			r = leaving
			r.Way = unsandboxed
		}
	case r.Verdict == rules.Allow:
		r.Standing = Open
	case r.Verdict == rules.Classifier:
		r.Standing = Unsure
	default:
		r.Standing = Asks
	}
	return r
}
