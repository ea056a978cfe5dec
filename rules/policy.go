package rules

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

// Policy is a [Setup], merged. It never changes: [Policy.With], [Policy.InMode] and
// [Policy.Asking] make cheap variations that share its rules, and all are safe for concurrent use.
type Policy struct {
	Setup

	index     *ruleIndex
	added     []*Rule
	off       map[*Rule]bool
	offScopes []Scope

	values map[Key][]Value
	dirs   []Directory
	hooks  []liveHook
	unread []*Source
	mode   ModeChoice
}

// Merge makes the policy that the client would run under.
func Merge(setup Setup) *Policy {
	if setup.Place.Files == nil {
		setup.Place.Files = noFiles{}
	}
	if setup.Place.Getenv == nil {
		setup.Place.Getenv = func(string) string { return "" }
	}
	p := &Policy{Setup: setup}
	p.index = newRuleIndex(p)
	p.resolve()
	return p
}

// resolve works out all that follows from the settings other than rules.
func (p *Policy) resolve() {
	p.values, p.unread = map[Key][]Value{}, nil
	// Settings go first, because one of them names the agent whose values count.
	for _, settings := range []bool{true, false} {
		for _, source := range p.Sources {
			if (source.Kind == SettingsSource) != settings {
				continue
			}
			if source.State == Unread && !slices.Contains(p.offScopes, source.Scope) {
				p.unread = append(p.unread, source)
			}
			for _, value := range source.Values {
				if p.Ignores(value) == "" {
					p.values[value.Key] = append(p.values[value.Key], value)
				}
			}
		}
	}
	p.dirs = p.workingDirectories()
	p.hooks = p.liveHooks()
	p.mode = p.chooseMode()
}

// Change is a what-if: rules to try, and rules or whole scopes to switch off.
type Change struct {
	Add       []*Rule // From [Policy.Draft].
	Off       []*Rule
	OffScopes []Scope
}

// With returns the policy with a change made, in memory.
func (p *Policy) With(change Change) *Policy {
	q := *p
	q.added = slices.Concat(p.added, change.Add)
	if len(change.Off) > 0 {
		q.off = make(map[*Rule]bool, len(p.off)+len(change.Off))
		maps.Copy(q.off, p.off)
		for _, rule := range change.Off {
			q.off[rule] = true
		}
	}
	if len(change.OffScopes) > 0 {
		q.offScopes = slices.Concat(p.offScopes, change.OffScopes)
		q.resolve()
	}
	return &q
}

// InMode returns the policy of the same session, switched to another mode.
func (p *Policy) InMode(mode Mode) *Policy {
	q := *p
	q.Question.Mode = mode
	q.mode = q.chooseMode()
	return &q
}

// Asking returns the policy under other suppositions.
func (p *Policy) Asking(question Question) *Policy {
	q := *p
	q.Question = question
	q.resolve()
	return &q
}

// Draft makes a rule as it would be at the end of a scope's settings file, or among the flags.
// Its line is 0. It counts once it is passed to [Policy.With].
func (p *Policy) Draft(behavior Behavior, text string, scope Scope) *Rule {
	source := p.Home(scope)
	if source.State == Missing {
		created := *source
		created.State, created.Why = Loaded, ""
		source = &created
	}
	rule := newRule(behavior, text, source, Position{File: source.File})
	rule.order = math.MaxInt
	return rule
}

// Home returns the source in which a new rule of a scope belongs, whether or not its file exists.
func (p *Policy) Home(scope Scope) *Source {
	kind := SettingsSource
	if scope == CLI {
		kind = FlagsSource
	}
	var skipped *Source
	for _, source := range p.Sources {
		switch {
		case source.Scope != scope || source.Kind != kind:
		case source.State != Skipped:
			return source
		case skipped == nil:
			skipped = source
		}
	}
	if skipped != nil {
		return skipped
	}
	return &Source{Scope: scope, Kind: kind, State: Missing}
}

// Rules lists every rule, in effect or not, by the precedence of its source. Drafts come last.
func (p *Policy) Rules() []*Rule {
	var rules []*Rule
	for _, source := range p.Sources {
		rules = append(rules, source.Rules...)
	}
	return append(rules, p.added...)
}

// Refusal returns the fault with which the client would not start, or nil.
func (p *Policy) Refusal() *Fault {
	for _, source := range p.Sources {
		if i := slices.IndexFunc(source.Faults, func(f Fault) bool { return f.Kind == NoStart }); i >= 0 {
			return &source.Faults[i]
		}
	}
	return nil
}

// Where spells a position for people, as "~/.claude/settings.json:4".
func (p *Policy) Where(at Position) string {
	switch {
	case at.File == "":
		return "the command line"
	case at.Line == 0:
		return p.Place.Short(at.File)
	}
	return p.Place.Short(at.File) + ":" + strconv.Itoa(at.Line)
}

// candidates calls visit for each rule of a family that might match a subject.
func (p *Policy) candidates(f family, subject string, visit func(*Rule)) {
	p.index.byFamily[f].each(f, subject, visit)
	if f == toolFamily {
		for _, rule := range p.index.params {
			visit(rule)
		}
	}
	for _, rule := range p.added {
		if rule.family == f || f == toolFamily && rule.param.name != "" {
			visit(rule)
		}
	}
}
