package advice

import (
	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/example"
)

const mostExamples = 4

// Examples returns a few calls that a rule matches, the most typical first. Each is verified, so
// a rule that can never match has none.
func Examples(p *rules.Policy, rule *rules.Rule) []rules.Call { return examples(p, rule, mostExamples) }

// Example returns the first of [Examples].
func Example(p *rules.Policy, rule *rules.Rule) (rules.Call, bool) {
	if calls := examples(p, rule, 1); len(calls) > 0 {
		return calls[0], true
	}
	return rules.Call{}, false
}

func examples(p *rules.Policy, rule *rules.Rule, most int) []rules.Call {
	if rule.Flaw() != "" {
		return nil
	}
	return keep(example.For(p, rule), most, isolate(p, rule).matches)
}

// Guesses returns the calls that a rule seems to be about, unverified. For a rule that can never
// match, they are what its author probably meant.
func Guesses(p *rules.Policy, rule *rules.Rule) []rules.Call {
	if rule.Flaw() == "" {
		return example.For(p, rule)
	}
	meant := Mend(p, rule)
	if meant == "" {
		return nil
	}
	calls := example.For(p, DraftBeside(p, rule, meant))
	for i := range calls {
		if pathTool(rule.Tool) != "" {
			calls[i].Tool = rule.Tool
		}
	}
	return calls
}

// Worst returns a difference with the worst call that its allow rule lets through after the change,
// and the risk of that call. Where there is none, it returns the difference as it is.
func Worst(after *rules.Policy, d compare.Difference) (compare.Difference, Risk) {
	if d.Rule != nil && !d.Old && d.IsLooser() {
		for _, risk := range Opens(after, d.Rule) {
			if pathTool(risk.Example.Tool) != "" {
				risk.Example.Argument = after.Place().Short(risk.Example.Argument)
			}
			if worse, ok := d.Try(risk.Example); ok {
				return worse, risk
			}
		}
	}
	return d, Risk{}
}
