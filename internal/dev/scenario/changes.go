package scenario

import (
	"fmt"
	"slices"
)

// Unanswered returns the scenario without anything that recording added.
func (s Scenario) Unanswered() Scenario {
	s.Rules, s.Mode, s.Client, s.Tools, s.Error = nil, "", "", "", ""
	s.Calls = slices.Clone(s.Calls)
	for i, call := range s.Calls {
		s.Calls[i] = Call{Tool: call.Tool, Input: call.Input}
	}
	return s
}

// Changes lists how two recordings of one scenario differ in what is scored. A first recording
// changes nothing.
func Changes(before, after Scenario) []string {
	switch {
	case before.Mode == "" && before.Error == "", before.Error != "" && after.Error != "":
		return nil
	case before.Error != "":
		return []string{"the client now starts"}
	case after.Error != "":
		return []string{after.Error}
	}
	changes := compareFacts("the old recording", before.facts(), "the new one", after.facts())
	for i, old := range before.Calls {
		if was, is := old.answer(), after.Calls[i].answer(); was != is {
			changes = append(changes, fmt.Sprintf("%s %s: was %s, is %s", old.Tool, old.Input, was, is))
		}
	}
	return changes
}

func (c Call) answer() string {
	answer := string(c.Verdict)
	if c.Scope != "" {
		answer += " by " + c.Scope
	}
	if c.WithHost != "" {
		answer += " (" + string(c.WithHost) + " with a host)"
	}
	return answer
}
