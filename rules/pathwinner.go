package rules

import (
	"cmp"
	"slices"

	"gatewalk/rules/pattern"
)

// pathGroup is the set of rules that the client tests against a path together.
type pathGroup struct {
	family   family
	behavior Behavior
	root     string // The anchor's folder; empty for patterns without an anchor.
}

func (p *Policy) groupOf(rule *Rule) pathGroup {
	group := pathGroup{family: rule.family, behavior: rule.Behavior}
	if rule.path.Anchor() != pattern.AtStart {
		group.root = p.Anchor(rule)
	}
	return group
}

// groupLeaders finds the rule of each group that the client comes to first.
func (p *Policy) groupLeaders() map[pathGroup]*Rule {
	leaders := map[pathGroup]*Rule{}
	for _, rule := range p.Rules() {
		if (rule.family == readFamily || rule.family == editFamily) && p.Status(rule).Active() {
			group := p.groupOf(rule)
			leaders[group] = firstNamed(leaders[group], rule)
		}
	}
	return leaders
}

// namedPathRule returns the rule that the client names among several of one behavior that match a
// path. The verdict never depends on it. The client takes the groups in the order it met them.
// Within one, the strongest source's deny or ask rule wins; of allow rules, the first that matches
// nearest the anchor.
func (p *Policy) namedPathRule(matching []pathHit, behavior Behavior) *Rule {
	matching = slices.DeleteFunc(slices.Clone(matching), func(hit pathHit) bool { return hit.rule.Behavior != behavior })
	if len(matching) == 0 {
		return nil
	}
	best := slices.MinFunc(matching, func(a, b pathHit) int {
		if groupA, groupB := p.groupOf(a.rule), p.groupOf(b.rule); groupA != groupB {
			leaders := p.index.leaders()
			return compareSearchOrder(cmp.Or(leaders[groupA], a.rule), cmp.Or(leaders[groupB], b.rule))
		}
		if behavior != AllowRule && a.rule.Source != b.rule.Source {
			return compareSearchOrder(b.rule, a.rule)
		}
		return cmp.Or(cmp.Compare(slices.Index(a.depths, true), slices.Index(b.depths, true)), compareSearchOrder(a.rule, b.rule))
	}).rule
	for _, hit := range matching {
		if p.groupOf(hit.rule) == p.groupOf(best) && hit.rule.path.SameNames(best.path) {
			best = lastOfTwins(best, hit.rule)
		}
	}
	return best
}
