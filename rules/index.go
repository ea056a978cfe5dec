package rules

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"
)

// ruleIndex is what all variations of a policy share.
type ruleIndex struct {
	sources  []*Source
	byFamily [families]shelves // See [ruleIndex.family].
	params   []*Rule           // Rules such as Bash(timeout:*), which test a parameter besides being a pattern.
	negating []*Rule
	leaders  func() map[pathGroup]*Rule
	linked   func() []linkedRule
}

func newRuleIndex(p *Policy) *ruleIndex {
	x := &ruleIndex{sources: p.setup.Sources, leaders: sync.OnceValue(p.groupLeaders), linked: sync.OnceValue(p.linkedRules)}
	for _, source := range p.setup.Sources {
		for _, rule := range source.Rules {
			if rule.testsParam && rule.family != ToolFamily {
				x.params = append(x.params, rule)
			}
			if rule.Negates() {
				x.negating = append(x.negating, rule)
			}
		}
	}
	return x
}

// family returns a family's rules. It shelves them when they are first asked for.
func (x *ruleIndex) family(f Family) *shelves {
	s := &x.byFamily[f]
	s.once.Do(func() {
		for _, source := range x.sources {
			for _, rule := range source.Rules {
				if rule.family == f {
					s.add(rule)
				}
			}
		}
	})
	return s
}

// shelves holds a family's rules by the first two bytes of their keys, in order. One call needs few of
// the shelves, so each is indexed only when it is first searched.
type shelves struct {
	once     sync.Once
	initials []uint16
	list     []*shelf
}

type shelf struct {
	rules []*Rule
	once  sync.Once
	built index
}

// initial packs the first two bytes of a text, with zeros for those that it lacks.
func initial(text string) uint16 {
	var first [2]byte
	copy(first[:], text)
	return binary.BigEndian.Uint16(first[:])
}

func (s *shelves) add(rule *Rule) {
	key := rule.Specifier
	if rule.family != BashFamily || len(key) < 2 || !isLetter(key[0]) || !isLetter(key[1]) { // Otherwise its key starts so, and it need not be compiled yet.
		key = rule.patterns().key
	}
	i, found := slices.BinarySearch(s.initials, initial(key))
	if !found {
		s.initials, s.list = slices.Insert(s.initials, i, initial(key)), slices.Insert(s.list, i, &shelf{rules: make([]*Rule, 0, 8)})
	}
	s.list[i].rules = append(s.list[i].rules, rule)
}

func (s *shelf) index() index {
	s.once.Do(func() {
		s.built = newIndex(s.rules, func(rule *Rule) string { return rule.patterns().key })
		for i := range s.built {
			s.built[i].divide()
		}
	})
	return s.built
}

// prefixes appends the buckets whose key is a prefix of text, unless found has them already.
func (s *shelves) prefixes(found []*bucket, text string) []*bucket {
	both := initial(text)
	for _, first := range [...]uint16{both, both &^ 0xff, 0} {
		if i, ok := slices.BinarySearch(s.initials, first); ok {
			found = s.list[i].index().prefixes(found, text)
		}
	}
	return found
}

// from yields the rules whose key starts with a text, in the order of their keys.
func (s *shelves) from(text string) iter.Seq[*Rule] {
	return func(yield func(*Rule) bool) {
		lacking := 8 * max(2-len(text), 0) // In bits.
		for n, first := range s.initials {
			if first>>lacking != initial(text)>>lacking {
				continue
			}
			x := s.list[n].index()
			for i := sort.Search(len(x), func(i int) bool { return x[i].key >= text }); i < len(x) && strings.HasPrefix(x[i].key, text); i++ {
				for _, rule := range x[i].rules {
					if !yield(rule) {
						return
					}
				}
			}
		}
	}
}

// each calls visit for every rule whose key the subject holds.
func (s *shelves) each(f Family, subject string, visit func(*Rule)) {
	if len(s.list) == 0 {
		return
	}
	found := s.prefixes(make([]*bucket, 0, 16), subject)
	if f.IsPath() || f == DomainFamily {
		for i := 1; i < len(subject); i++ {
			if subject[i] == '.' || subject[i-1] == '/' {
				found = s.prefixes(found, subject[i:])
			}
		}
	}
	for _, b := range found {
		b.each(subject, visit)
	}
}

// index finds the few rules that might match a subject, in logarithmic time.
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
		keys[rule] = cmp.Or(rule.Command().InnerKey(), rule.Path().InnerKey(), rule.Host().InnerKey())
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
	found := make([]*bucket, 0, 16)
	for i := range len(subject) + 1 {
		found = b.inner.prefixes(found, subject[i:])
	}
	for _, inner := range found {
		inner.each(subject, visit)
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
func (x index) prefixes(found []*bucket, text string) []*bucket {
	last := sort.Search(len(x), func(i int) bool { return x[i].key > text }) - 1
	for i := x.prefixFrom(last, text); i >= 0 && !slices.Contains(found, &x[i]); i = x[i].parent {
		found = append(found, &x[i])
	}
	return found
}
