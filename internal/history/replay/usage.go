package replay

import (
	"maps"
	"slices"
	"time"

	"gatewalk/internal/history"
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// maxRemembered bounds the calls whose matches are remembered. Sessions repeat themselves a lot.
const maxRemembered = 2000

// Usage counts the recorded calls that each rule of a policy matches. A rule with no count is one
// that no recorded call used.
type Usage struct {
	Calls    int
	Uses     map[*rules.Rule]int
	LastMode rules.Mode // That of the newest call on a terminal or in an editor.

	policy  *rules.Policy
	tools   map[string]bool
	matches map[rules.Call][]*rules.Rule
	latest  time.Time
}

// NewUsage begins a count.
func NewUsage(p *rules.Policy) *Usage {
	return &Usage{Uses: map[*rules.Rule]int{}, policy: p, tools: map[string]bool{}, matches: map[rules.Call][]*rules.Rule{}}
}

// Add counts a record. The order does not matter.
func (u *Usage) Add(record history.Record) {
	u.Calls++
	if record.Mode != "" && record.Entry != history.Printing && (u.LastMode == "" || record.Time.After(u.latest)) {
		u.LastMode, u.latest = record.Mode, record.Time
	}
	if rules.IsMCP(record.Call.Tool) && record.Outcome != history.NotOffered {
		u.tools[record.Call.Tool] = true
	}
	for _, rule := range u.matching(record.Call) {
		u.Uses[rule]++
	}
}

func (u *Usage) matching(call rules.Call) []*rules.Rule {
	matched, known := u.matches[call]
	if known {
		return matched
	}
	p := u.policy
	if server, _ := rules.SplitMCP(call.Tool); server != "" && !p.Offer(call.Tool).Offered() {
		question := p.Question()
		question.Servers = append([]string{server}, question.Servers...)
		p = p.Asking(question)
	}
	for _, match := range gates.Outline(p, call).Matches {
		if !slices.Contains(matched, match.Rule) {
			matched = append(matched, match.Rule)
		}
	}
	if len(u.matches) >= maxRemembered {
		clear(u.matches)
	}
	if len(call.Input) <= longInput {
		u.matches[call] = matched
	}
	return matched
}

// Tools lists the MCP tools that were really called, by name.
func (u *Usage) Tools() []string { return slices.Sorted(maps.Keys(u.tools)) }
