package rules

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"
)

// ruleIndex is what all variations of a policy share.
type ruleIndex struct {
	byFamily [families]index
	params   []*Rule // Rules such as Bash(timeout:*), which test a parameter besides being a pattern.
	negating []*Rule
	leaders  func() map[pathGroup]*Rule
	linked   func() []linkedRule
}

func newRuleIndex(p *Policy) *ruleIndex {
	x := &ruleIndex{leaders: sync.OnceValue(p.groupLeaders), linked: sync.OnceValue(p.linkedRules)}
	for _, rule := range p.Rules() {
		x.byFamily[rule.family].add(rule)
		if rule.testsParam && rule.family != ToolFamily {
			x.params = append(x.params, rule)
		}
		if rule.Negates() {
			x.negating = append(x.negating, rule)
		}
	}
	for _, family := range x.byFamily {
		slices.Sort(family.keys)
	}
	return x
}

// index finds the few rules of a family that might match a subject. Each rule has a key: literal text
// that a matching subject holds at its start or, for paths and hosts, after a slash or at a dot.
type index struct {
	byKey map[string][]*Rule
	keys  []string // Sorted.
}

func (x *index) add(rule *Rule) {
	if x.byKey == nil {
		x.byKey = map[string][]*Rule{}
	}
	if x.byKey[rule.key] == nil {
		x.keys = append(x.keys, rule.key)
	}
	x.byKey[rule.key] = append(x.byKey[rule.key], rule)
}

// keysIn lists the keys that a subject holds at its start, and with anywhere also after a slash or at a dot.
func (x *index) keysIn(subject string, anywhere bool) []string {
	var found []string
	lookAt := func(rest string) {
		// The last key that does not sort after a text either starts it, or shows how much of it a key can hold.
		for keys := x.keys; ; {
			end := sort.Search(len(keys), func(i int) bool { return keys[i] > rest })
			if end == 0 {
				return
			}
			key, shared := keys[end-1], 0
			for shared < min(len(key), len(rest)) && key[shared] == rest[shared] {
				shared++
			}
			if shared == len(key) && !slices.Contains(found, key) {
				found = append(found, key)
			}
			keys, rest = keys[:end-1], rest[:shared]
		}
	}
	lookAt(subject)
	for i := 1; anywhere && i < len(subject); i++ {
		if subject[i] == '.' || subject[i-1] == '/' {
			lookAt(subject[i:])
		}
	}
	return found
}

// keysFrom lists the keys that start with a text, in order.
func (x *index) keysFrom(text string) []string {
	first, _ := slices.BinarySearch(x.keys, text)
	rest := x.keys[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i], text) })]
}

// Candidates calls visit for each rule of a family that might match a subject.
func (p *Policy) Candidates(f Family, subject string, visit func(*Rule)) {
	x := &p.index.byFamily[f]
	for _, key := range x.keysIn(subject, f.hasKeysAnywhere()) {
		for _, rule := range x.byKey[key] {
			// Rules such as Bash(* word *) all have the same key.
			if strings.Contains(subject, rule.innerKey) {
				visit(rule)
			}
		}
	}
	if f == ToolFamily {
		for _, rule := range p.index.params {
			visit(rule)
		}
	}
	holds := strings.HasPrefix
	if f.hasKeysAnywhere() {
		holds = strings.Contains
	}
	for _, rule := range p.added {
		if rule.family == f && holds(subject, rule.key) || f == ToolFamily && rule.testsParam {
			visit(rule)
		}
	}
}

func (f Family) hasKeysAnywhere() bool { return f.IsPath() || f == DomainFamily }

// Near yields the rules of a rule's family that might share a subject with it.
func (p *Policy) Near(rule *Rule) iter.Seq[*Rule] {
	if rule.family.hasKeysAnywhere() {
		return p.withKey(rule.family, "")
	}
	return p.withKey(rule.family, rule.key)
}

// withKey yields a family's drafts, and its rules whose key starts a text or starts with it.
func (p *Policy) withKey(f Family, text string) iter.Seq[*Rule] {
	return func(yield func(*Rule) bool) {
		x := &p.index.byFamily[f]
		for _, rule := range p.added {
			if rule.family == f && !yield(rule) {
				return
			}
		}
		shorter := slices.DeleteFunc(x.keysIn(text, false), func(key string) bool { return key == text })
		for _, key := range append(shorter, x.keysFrom(text)...) {
			for _, rule := range x.byKey[key] {
				if !yield(rule) {
					return
				}
			}
		}
	}
}
