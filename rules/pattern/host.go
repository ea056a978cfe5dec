package pattern

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// Host is what follows domain: in a WebFetch rule, spelled as [PlainHost] spells it.
type Host string

// ParseHost reads a WebFetch rule's specifier.
func ParseHost(specifier string) Host {
	return Host(PlainHost(strings.TrimPrefix(specifier, "domain:")))
}

// PlainHost spells a host in lower-case ASCII, without a final dot.
func PlainHost(host string) string {
	host = strings.TrimRight(strings.ToLower(host), ".")
	if ascii, err := idna.Punycode.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// Matches goes label by label. Only a lone * or a leading *. stands for several labels.
func (h Host) Matches(host string) bool {
	if h == "*" || string(h) == host {
		return true
	}
	wanted, labels := strings.Split(string(h), "."), strings.Split(host, ".")
	if wanted[0] == "*" && len(labels) > len(wanted) {
		labels = labels[len(labels)-len(wanted):]
	}
	return slices.EqualFunc(wanted, labels, MatchWildcard)
}

// Key is text that every matching host holds, at its start or from a dot.
func (h Host) Key() string { return longestLiteral(string(h)) }

// Consumed returns what each star stands for in a host that matches.
func (h Host) Consumed(host string) []Span { return newWildcard(string(h)).consumed(host) }

// InnerKey is the longest text that every matching host holds anywhere.
func (h Host) InnerKey() string { return longest(newWildcard(string(h))) }

// Set returns the hosts that match.
func (h Host) Set() Set {
	s := Set{kind: hosts, matches: h.Matches, build: func(a *automaton) {
		a.shape(func() {
			rest := string(h)
			if h == "*" || strings.HasPrefix(rest, "*.") {
				a.add(node{op: anyText})
				rest = rest[1:]
			}
			a.wildcard(newWildcard(rest), inWord)
		})
	}}
	if !strings.Contains(string(h), "*") {
		s.only = string(h)
	}
	return s
}
