package rules

import (
	"cmp"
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
	var byFamily [families][]*Rule
	for _, source := range p.setup.Sources {
		for _, rule := range source.Rules {
			byFamily[rule.family] = append(byFamily[rule.family], rule)
			if rule.param.name != "" && rule.family != ToolFamily {
				x.params = append(x.params, rule)
			}
			if rule.Negates() {
				x.negating = append(x.negating, rule)
			}
		}
	}
	for f, rules := range byFamily {
		x.byFamily[f] = newIndex(rules, func(rule *Rule) string { return rule.key })
		for i := range x.byFamily[f] {
			x.byFamily[f][i].divide()
		}
	}
	return x
}

// index finds the few rules of a family that might match a subject, in logarithmic time.
//
// Each rule has a key: literal text that a matching subject holds at its start or, for paths and
// hosts, after a slash or at a dot. The buckets are sorted by key, and each points to the bucket
// with the longest key that is a prefix of its own.
type index []bucket

type bucket struct {
	key    string
	parent int
	rules  []*Rule
	inner  index // Of the same rules, if there are many: see [bucket.divide].
}

// crowded is how many rules of one key take longer to try than to look up.
const crowded = 32

// divide indexes a crowded bucket again, by text that may stand anywhere in a subject. Rules such
// as Bash(* word *) have nothing else to tell them apart.
func (b *bucket) divide() {
	if len(b.rules) <= crowded {
		return
	}
	keys := make(map[*Rule]string, len(b.rules))
	for _, rule := range b.rules {
		keys[rule] = cmp.Or(rule.command.InnerKey(), rule.path.InnerKey(), rule.host.InnerKey())
	}
	b.inner = newIndex(slices.Clone(b.rules), func(rule *Rule) string { return keys[rule] })
}

func (b *bucket) each(subject string, visit func(*Rule)) {
	if b.inner == nil {
		for _, rule := range b.rules {
			visit(rule)
		}
		return
	}
	found := make([]int, 0, 16)
	for i := range len(subject) + 1 {
		found = b.inner.prefixes(found, subject[i:])
	}
	for _, i := range found {
		b.inner[i].each(subject, visit)
	}
}

// newIndex takes ownership of rules.
func newIndex(rules []*Rule, keyOf func(*Rule) string) index {
	slices.SortFunc(rules, func(a, b *Rule) int { return cmp.Compare(keyOf(a), keyOf(b)) })
	buckets := make(index, 0, len(rules))
	for start := 0; start < len(rules); {
		key, end := keyOf(rules[start]), start+1
		for end < len(rules) && keyOf(rules[end]) == key {
			end++
		}
		buckets = append(buckets, bucket{key: key, parent: buckets.prefixFrom(len(buckets)-1, key), rules: rules[start:end]})
		start = end
	}
	return buckets
}

// prefixFrom climbs from bucket i to the first whose key is a prefix of text, or to -1.
func (x index) prefixFrom(i int, text string) int {
	for i >= 0 && !strings.HasPrefix(text, x[i].key) {
		i = x[i].parent
	}
	return i
}

// prefixes appends the buckets whose key is a prefix of text, unless found has them already.
func (x index) prefixes(found []int, text string) []int {
	last := sort.Search(len(x), func(i int) bool { return x[i].key > text }) - 1
	for i := x.prefixFrom(last, text); i >= 0 && !slices.Contains(found, i); i = x[i].parent {
		found = append(found, i)
	}
	return found
}

// each calls visit for every rule whose key the subject holds.
func (x index) each(f Family, subject string, visit func(*Rule)) {
	if len(x) == 0 {
		return
	}
	found := x.prefixes(make([]int, 0, 16), subject)
	if f == ReadFamily || f == EditFamily || f == DomainFamily {
		for i := 1; i < len(subject); i++ {
			if subject[i] == '.' || subject[i-1] == '/' {
				found = x.prefixes(found, subject[i:])
			}
		}
	}
	for _, i := range found {
		x[i].each(subject, visit)
	}
}
