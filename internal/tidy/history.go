package tidy

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"time"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// mostBytes bounds the memory for distinct calls. Past it, only repeats and declined calls are added.
const mostBytes = 48 << 20

// History gathers recorded calls, the newest first. The zero value is empty.
type History struct {
	Calls    int
	Partial  bool       // There were too many different calls, and the oldest were left out.
	LastMode rules.Mode // That of the newest call on a terminal or in an editor.
	Tools    []string   // The MCP tools that were really called.

	latest   time.Time
	distinct []*recorded
	byKind   map[kindOfCall]*recorded
	size     int
}

type kindOfCall struct {
	tool, argument, start, dir string
	mode                       rules.Mode
	declined                   bool
}

// recorded is a call with its repeats.
type recorded struct {
	history.Record
	times    int
	prompted int // How often the log shows that it needed approval.
	unclear  int // How often the log leaves that open.
	ran      int // How often the settings of the time let it run, and no flag, hook or approval for the session.
}

// Add counts a record, unless it has no result yet.
func (h *History) Add(record history.Record) {
	call := h.find(record)
	if call == nil {
		return
	}
	h.Calls, call.times = h.Calls+1, call.times+1
	if record.Mode != "" && record.Entry != history.Printing && (h.LastMode == "" || record.Time.After(h.latest)) {
		h.LastMode, h.latest = record.Mode, record.Time
	}
	tool := record.Call.Tool
	if rules.IsMCP(tool) && record.Outcome != history.NotOffered && !slices.Contains(h.Tools, tool) {
		h.Tools = append(h.Tools, tool)
	}
	switch {
	case record.PromptUnclear():
		call.unclear++
	case record.Outcome.Prompted() || record.Outcome == history.NobodyToAsk:
		call.prompted++
	case record.Outcome == history.Allowed && record.Approver == "" && record.Scope != rules.CLI:
		call.ran++
	}
}

// Heed takes a record without counting it: if it was declined, no new rule will cover it.
func (h *History) Heed(record history.Record) {
	if record.Outcome == history.Declined {
		h.find(record)
	}
}

// find returns the call that a record repeats, a new one, or nil if it is left out.
func (h *History) find(record history.Record) *recorded {
	const overhead = 600
	declined := record.Outcome == history.Declined
	kind := kindOfCall{record.Call.Tool, record.Call.Argument, record.Start, record.Dir, record.Mode, declined}
	switch call := h.byKind[kind]; {
	case record.Outcome == history.Pending:
		return nil
	case call != nil:
		return call
	case h.size > mostBytes && !declined:
		h.Partial = true
		return nil
	case h.byKind == nil:
		h.byKind = map[kindOfCall]*recorded{}
	}
	record.Call, record.Reason = replay.Compact(record.Call), ""
	kind.argument = record.Call.Argument // The original may hold on to a whole file's content.
	call := &recorded{Record: record}
	h.byKind[kind], h.distinct = call, append(h.distinct, call)
	h.size += overhead + 2*len(record.Call.Input)
	return call
}

// call is a recorded call under today's settings.
type call struct {
	recorded
	policy  *rules.Policy
	today   rules.Call // With this machine's paths.
	matches []ruleID
	asks    bool // It prompts today.
	// stake is how many prompts depend on it.
	stake, inferred int
	memos           []memo
}

// prepare puts each call whose settings can be read to its policy. It takes a project's calls
// together, so that those are read once.
func (h *History) prepare(r *replay.Replayer) []*call {
	calls := make([]*call, len(h.distinct))
	for i, one := range h.distinct {
		calls[i] = &call{recorded: *one}
	}
	for _, c := range slices.SortedStableFunc(slices.Values(calls), func(a, b *call) int {
		return cmp.Compare(a.Start, b.Start)
	}) {
		c.policy, c.today, _ = r.Prepare(c.Record) // Without a policy it is left out.
	}
	return slices.DeleteFunc(calls, func(c *call) bool { return c.policy == nil })
}

// weigh notes what a call's decision today says about it.
func (c *call) weigh(d *gates.Decision) {
	c.matches = matchesOf(d)
	// What the log does not show, today's settings must. Without the mode that is too wild a guess for a call that ran.
	if d.Verdict == rules.Ask && (c.Mode != "" || !c.policy.Mode().Assumed || c.MaybeInterrupted) {
		c.inferred = c.unclear
	}
	switch c.asks = c.isPrompt(d); {
	case d.Cause == gates.NeedsPerson: // A question to the user is no prompt to remove.
		c.prompted, c.inferred = 0, 0
	case c.asks:
		c.stake = c.prompted + c.inferred + c.ran
	case d.Verdict == rules.Allow:
		c.stake = c.times
	}
}

// matchesAny reports whether one of some rules matches the call.
func (c *call) matchesAny(some map[ruleID]bool) bool {
	return slices.ContainsFunc(c.matches, func(at ruleID) bool { return some[at] })
}

// isPrompt reports whether a decision needs approval. Where the classifier left the call to the person
// once, it may do so again.
func (c *call) isPrompt(d *gates.Decision) bool {
	return d.Verdict == rules.Ask || d.Verdict == rules.Deny && d.Finish != "" ||
		d.Verdict == rules.Classifier && d.Mode == c.Mode && c.prompted > 0
}

// promptOf says how a decision prompts, or returns nil.
func (c *call) promptOf(d *gates.Decision) *promptKind {
	if !c.isPrompt(d) {
		return nil
	}
	return new(kindOf(d))
}

// decide decides some calls on every core, with a change made, and tells work of each.
func (p *Plan) decide(calls []*call, change rules.Change, work func(i int, d *gates.Decision)) {
	const batch = 200
	changed := policiesWith(calls, change)
	var workers sync.WaitGroup
	starts := make(chan int)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for start := range starts {
				for i := start; i < min(start+batch, len(calls)); i++ {
					work(i, new(gates.Outline(changed[calls[i].policy], calls[i].today)))
				}
			}
		})
	}
	for start := 0; start < len(calls); start += batch {
		if starts <- start; p.progress != nil {
			p.progress(start, len(calls))
		}
	}
	close(starts)
	workers.Wait()
}

// policiesWith makes a change to the policy of each call.
func policiesWith(calls []*call, change rules.Change) map[*rules.Policy]*rules.Policy {
	changed := map[*rules.Policy]*rules.Policy{}
	for _, c := range calls {
		if changed[c.policy] == nil {
			changed[c.policy] = c.policy.With(carryOver(change, c.policy))
		}
	}
	return changed
}

// carryOver returns a change as it bears on a session that may have read other files.
func carryOver(change rules.Change, p *rules.Policy) rules.Change {
	off := idsOf(change.Off)
	if len(off) > 0 {
		change.Off = only(p.Rules(), func(rule *rules.Rule) bool { return off[idOf(rule)] })
	}
	change.Add = only(change.Add, func(rule *rules.Rule) bool { return loads(p, rule.Source) })
	return change
}

// loads reports whether a policy reads a file, or would if it existed.
func loads(p *rules.Policy, file *rules.Source) bool {
	home := p.Home(file.Scope)
	return home.File == file.File && home.State != rules.Skipped
}

// ruleID knows a rule in any policy that has read its file.
type ruleID struct {
	at   rules.Position
	text string
}

func idOf(rule *rules.Rule) ruleID { return ruleID{rule.At, rule.Text} }

func idsOf(list []*rules.Rule) map[ruleID]bool {
	set := map[ruleID]bool{}
	for _, rule := range list {
		set[idOf(rule)] = true
	}
	return set
}

func only[T any](list []T, is func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !is(item) })
}
