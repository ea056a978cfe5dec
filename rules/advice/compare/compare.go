// Package compare finds the calls on which two policies differ.
//
// It tries example calls on both, so what it reports is certain, and what it does not find may
// still exist.
package compare

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// Report is how one policy differs from another.
type Report struct {
	Looser, Tighter []Change
	// Notes name changed settings whose effect no verdict shows, such as hooks. Each is a sentence.
	Notes []string
}

// Change is a call whose verdict changed. It stands for all that changed for the same reason.
type Change struct {
	Call          rules.Call
	Before, After rules.Verdict
	// When says where the call is made, if not in the mode that the session starts in: "in auto
	// mode" or "inside the skill deploy".
	When string
	Origin
}

// Origin is the edit that is responsible for a change.
type Origin struct {
	Why  string         // A sentence. Several changes share it if a whole file or a setting changed.
	Rule *rules.Rule    // The rule that came or went, if one did.
	Old  bool           // Rule and At belong to the earlier policy.
	At   rules.Position // Empty if no one line is responsible.
}

// mostPerSetting bounds the examples for a cause that is no rule. A rule gets one.
const mostPerSetting = 3

// Policies compares two policies for the same place.
func Policies(before, after *rules.Policy) Report {
	before, after = supposeServers(before, after)
	c := &comparison{shown: map[shown]bool{}, perCause: map[shownOrigin]int{}, blamed: map[*rules.Rule]bool{}}
	c.within(before, after, "")
	for _, inside := range changedInsides(before, after) {
		question := after.Question()
		if inside.kind == rules.SkillSource {
			question.Skill = inside.name
		} else {
			question.Agent = inside.name
		}
		if question.Skill != after.Question().Skill || question.Agent != after.Question().Agent {
			c.within(before.Asking(question), after.Asking(question), "inside the "+string(inside.kind)+" "+inside.name)
		}
	}
	c.Notes = c.notes(before, after)
	for _, changes := range [][]Change{c.Looser, c.Tighter} {
		order(changes)
	}
	return c.Report
}

// order keeps changes with one cause together, and puts first those that cross the most.
func order(changes []Change) {
	type place struct{ distance, first int }
	places := map[string]place{}
	for i, change := range changes {
		at, seen := places[change.Why]
		if !seen {
			at.first = i
		}
		step := change.After.Looseness() - change.Before.Looseness()
		at.distance = max(at.distance, step, -step)
		places[change.Why] = at
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		x, y := places[a.Why], places[b.Why]
		return cmp.Or(cmp.Compare(y.distance, x.distance), cmp.Compare(x.first, y.first))
	})
}

// comparison is a report in the making.
type comparison struct {
	Report
	shown    map[shown]bool
	perCause map[shownOrigin]int
	blamed   map[*rules.Rule]bool // Rules that have their example.
}

type shown struct {
	call   rules.Call
	looser bool
}

type shownOrigin struct {
	Origin
	looser bool
	tool   string
}

// within compares the policies for calls that are made in one place.
func (c *comparison) within(before, after *rules.Policy, inside string) {
	e := findEdits(before, after)
	if e.none() {
		return
	}
	calls := e.calls(inside == "")
	for _, s := range sessions(before, after) {
		for _, t := range calls {
			if c.blamed[t.about] {
				continue
			}
			call := t.Call
			was, _ := gates.Verdict(s.before, call)
			is, _ := gates.Verdict(s.after, call)
			looser := is.Looseness() > was.Looseness()
			if is.Looseness() == was.Looseness() || c.shown[shown{call, looser}] {
				continue
			}
			c.shown[shown{call, looser}] = true
			when := strings.Trim(inside+", "+s.when, ", ")
			c.add(Change{Call: call, Before: was, After: is, When: when, Origin: e.blame(s, call, looser)}, looser)
		}
	}
}

func (c *comparison) add(change Change, looser bool) {
	cause := shownOrigin{Origin: change.Origin, looser: looser}
	ofTool := shownOrigin{change.Origin, looser, change.Call.Tool}
	if shown := c.perCause[cause]; shown == mostPerSetting || shown > 0 && change.Rule != nil || c.perCause[ofTool] > 0 {
		return
	}
	if change.Rule != nil {
		c.blamed[change.Rule] = true
	}
	c.perCause[cause]++
	c.perCause[ofTool]++
	if looser {
		c.Looser = append(c.Looser, change)
	} else {
		c.Tighter = append(c.Tighter, change)
	}
}
