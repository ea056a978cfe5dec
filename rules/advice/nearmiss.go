package advice

import "gatewalk/rules"

// NearMiss is a rule that someone may have expected to decide a call, and why it does not.
type NearMiss struct {
	Rule    *rules.Rule // Nil if the call itself is misspelt.
	Kind    MissKind
	Piece   int
	Subject string     // The text of the call that was compared.
	InRule  rules.Span // Where they part, in Rule.Text. It may be empty.
	InCall  rules.Span // Where they part, in Subject. It may be empty.
	Why     string     // A sentence or two.
	Repair  string     // The rule as it would match; empty if none is worth writing.
}

// MissKind is a stable name for the way in which a rule misses.
type MissKind string

// The kinds of near miss.
const (
	NotLoaded MissKind = "not-loaded" // It matches, and is not in effect.
	Lost      MissKind = "lost"       // It matches, and something else decides.
)

// Matched reports whether the rule matches after all, and so stands in [rules.Decision.Matches].
func (m NearMiss) Matched() bool { return m.Kind == NotLoaded || m.Kind == Lost }

// NearMisses lists the rules that nearly decided a call, the most telling first. knownTools are
// names of MCP tools that are known to exist, for instance from logs.
func NearMisses(_ *rules.Policy, d *rules.Decision, _ ...string) []NearMiss {
	var misses []NearMiss
	for _, m := range d.Matches {
		if !m.Status.Active() {
			misses = append(misses, NearMiss{Rule: m.Rule, Kind: NotLoaded, Piece: m.Piece, Subject: m.Subject, Why: "It would match, but " + m.Status.Why + "."})
		}
	}
	return misses
}
