package rules

import (
	"iter"
	"path"
	"slices"
	"strings"

	"gatewalk/rules/pattern"
)

// target is a path that a call touches: as named, then as links lead on, its real path last.
type target []string

// targetAt follows the links of an absolute path.
func (p *Policy) targetAt(absolute string) target {
	return append(target{absolute}, p.setup.Place.Files.Links(absolute)...)
}

func (t target) named() string { return t[0] }
func (t target) real() string  { return t[len(t)-1] }

// all reports whether every spelling passes a test.
func (t target) all(test func(string) bool) bool {
	return !slices.ContainsFunc(t, func(name string) bool { return !test(name) })
}

// pathRules finds the Read or Edit rules for a target. A deny or ask rule needs to match only one
// of its spellings; allow rules must cover them all.
func (w *walk) pathRules(f family, t target) hits {
	found := w.spellingRules(f, t[0])
	for _, spelling := range t[1:] {
		other := w.spellingRules(f, spelling)
		if found.deny == nil {
			found.deny = other.deny
		}
		if found.ask == nil {
			found.ask = other.ask
		}
		if other.allow == nil {
			found.allow = nil
		}
	}
	return found
}

// pathHit is a rule whose pattern matches a path, or a folder on the way to it.
type pathHit struct {
	rule     *Rule
	relative string
	depths   []bool
}

func (w *walk) spellingRules(f family, absolute string) hits {
	var matching, counted []pathHit
	try := func(rule *Rule, name string) {
		for relative := range w.belowAnchors(rule, name) {
			if depths := rule.path.Depths(strings.ToLower(relative)); depths != nil {
				matching = append(matching, pathHit{rule, relative, depths})
			}
		}
	}
	w.candidates(f, strings.ToLower(absolute), func(rule *Rule) { try(rule, absolute) })
	for _, link := range w.index.linked() {
		if rest, ok := pattern.Under(absolute, link.real); ok && link.rule.family == f {
			try(link.rule, path.Join(link.named, rest))
		}
	}
	for _, hit := range matching {
		if hit.rule.path.Negates() {
			continue
		}
		if negation := w.negation(hit, matching); negation != nil {
			w.remarkOnNegation(hit, negation)
		} else if w.noteMatch(hit.rule, hit.relative) {
			counted = append(counted, hit)
		}
	}
	return hits{w.namedPathRule(counted, DenyRule), w.namedPathRule(counted, AskRule), w.namedPathRule(counted, AllowRule)}
}

// linkedRule is a deny or ask rule whose pattern begins with a symbolic link. The client applies it
// where the link leads too, provided that the pattern has an anchor.
type linkedRule struct {
	rule        *Rule
	named, real string
}

func (p *Policy) linkedRules() []linkedRule {
	var linked []linkedRule
	for _, rule := range p.Rules() {
		if rule.path.Anchor() == pattern.AtStart || rule.Behavior == AllowRule {
			continue
		}
		literal := strings.TrimPrefix(rule.Specifier, "~")
		if i := strings.IndexAny(literal, "*?["); i >= 0 {
			literal, _ = path.Split(literal[:i])
		}
		anchor := p.Anchor(rule)
		if t := p.targetAt(path.Join(anchor, literal)); t.real() != path.Join(p.targetAt(anchor).real(), literal) {
			linked = append(linked, linkedRule{rule, t.named(), t.real()})
		}
	}
	return linked
}

// belowAnchors yields a path relative to each folder that a rule's pattern starts from. A deny or
// ask rule without an anchor starts from the added working directories too (adddir-deep).
func (p *Policy) belowAnchors(rule *Rule, absolute string) iter.Seq[string] {
	return func(yield func(string) bool) {
		restricts := rule.Behavior != AllowRule
		from := func(named, resolved string) bool {
			for _, dir := range [...]string{named, resolved} {
				if restricts && len(absolute) >= len(dir) && strings.EqualFold(absolute[:len(dir)], dir) {
					dir = absolute[:len(dir)]
				}
				if relative, ok := pattern.Under(absolute, dir); ok {
					return yield(relative)
				}
			}
			return true
		}
		anchor := p.Anchor(rule)
		if !from(anchor, p.targetAt(anchor).real()) || !restricts || rule.path.Anchor() != pattern.AtStart {
			return
		}
		for _, dir := range p.dirs[1:] {
			if !p.dirs[0].holds(dir.real) && !from(dir.Path, dir.real) {
				return
			}
		}
	}
}

// negation returns the later ! rule that takes a path out of a rule again. It cannot undo another
// scope's deny or ask rule, nor, as in git, bring back what lies in a folder that stays matched.
func (w *walk) negation(hit pathHit, matching []pathHit) *Rule {
	var negation *Rule
	for depth, matched := range hit.depths {
		if !matched {
			continue
		}
		i := slices.IndexFunc(matching, func(later pathHit) bool {
			rule := later.rule
			return rule.path.Negates() && compareSearchOrder(rule, hit.rule) > 0 && w.groupOf(rule) == w.groupOf(hit.rule) &&
				(rule.Behavior == AllowRule || searchRank(rule.Source) == searchRank(hit.rule.Source)) &&
				later.relative == hit.relative && later.depths[depth] && w.Status(rule).Active()
		})
		if i < 0 {
			return nil
		}
		negation = matching[i].rule
	}
	return negation
}

func (w *walk) remarkOnNegation(hit pathHit, negation *Rule) {
	if len(w.lanes) > 0 && w.Status(hit.rule).Active() {
		w.lanes[len(w.lanes)-1].remark(hit.rule.Behavior.Gate(),
			hit.rule.Text+" matches, but "+negation.Text+" after it takes "+hit.relative+" out again.")
	}
}

// Anchor returns the folder below which a Read or Edit rule's pattern applies.
func (p *Policy) Anchor(rule *Rule) string {
	switch anchor := rule.path.Anchor(); {
	case anchor == pattern.AtRoot:
		return "/"
	case anchor == pattern.AtHome:
		return p.setup.Place.Home
	case anchor == pattern.AtSource && rule.Source.Anchor != "":
		return rule.Source.Anchor
	}
	return p.setup.Place.Dir
}
