package tidy

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/fixes"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
)

// memo is what one decision said of a call. Deciding is most of a plan's work, and most changes cannot
// bear on most calls.
type memo struct {
	matches []ruleID        // The rules that match, in effect or not.
	off     map[ruleID]bool // The rules that were taken out.
	prompt  *promptKind     // Nil if it did not prompt.
	held    string          // The Bash command that it waited for, if only a rule for that can approve it.
	// needs are the rules that would approve it in a scope, unless that is "".
	needs [][]fixes.Option
	scope rules.Scope
}

// note keeps a decision that was made with some rules taken out, and none added.
func (c *call) note(d *gates.Decision, off map[ruleID]bool, scope rules.Scope) {
	noted := memo{matches: matchesOf(d), off: off, prompt: c.promptOf(d), scope: scope}
	if scope != "" {
		noted.needs = fixes.Needs(c.policy, d, scope)
	}
	if d.Call.Tool == rules.Bash && (d.Cause == gates.NoRule || d.Cause == gates.TooComplex) {
		noted.held = d.Pieces[d.Deciding].Text
	}
	c.memos = append(c.memos, noted)
}

func matchesOf(d *gates.Decision) (matches []ruleID) {
	for _, m := range d.Matches {
		if !slices.Contains(matches, idOf(m.Rule)) {
			matches = append(matches, idOf(m.Rule))
		}
	}
	return matches
}

// needsWithout returns the rules that a scope could have for the call once some are taken out, if a memo tells.
func (c *call) needsWithout(off map[ruleID]bool, scope rules.Scope) (needs [][]fixes.Option, known bool) {
	for _, m := range c.memos {
		if m.scope == scope && m.holdsWithout(off) {
			return m.needs, true
		}
	}
	return nil, false
}

// holdsWithout reports whether the same rules match the call once some are taken out.
func (m memo) holdsWithout(off map[ruleID]bool) bool {
	return !slices.ContainsFunc(m.matches, func(at ruleID) bool { return m.off[at] != off[at] })
}

// recaller returns a function that says how a call prompts after a change, if a memo tells.
func recaller(change rules.Change) func(*call) (prompt *promptKind, known bool) {
	off := idsOf(change.Off)
	var heads [][]string // A command has each of these words, if a new rule matches it.
	isLine := map[string]bool{}
	for _, rule := range change.Add {
		if head, _ := pattern.Head(rule.Specifier); rule.Tool == rules.Bash {
			heads, isLine[head] = append(heads, strings.Fields(head)), true
		}
	}
	mayBeApproved := func(c *call, held string) bool {
		lacks := func(word string) bool { return !strings.Contains(held, word) }
		return held == "" || isLine[strings.TrimSpace(c.today.Argument)] ||
			slices.ContainsFunc(heads, func(words []string) bool { return !slices.ContainsFunc(words, lacks) })
	}
	return func(c *call) (*promptKind, bool) {
		for _, m := range c.memos {
			if change.OnlyRules() && m.holdsWithout(off) && (m.prompt == nil || !mayBeApproved(c, m.held)) {
				return m.prompt, true
			}
		}
		return nil, false
	}
}
