package report

import (
	"slices"

	"gatewalk/internal/tidy"
	"gatewalk/rules"
)

type tidyJSON struct {
	Add     []*ruleJSON `json:"add"`
	Remove  []*ruleJSON `json:"remove"`
	Kept    []*ruleJSON `json:"kept"`
	Prompts struct {
		Before int `json:"before"`
		After  int `json:"after"`
	} `json:"prompts"`
	Calls int `json:"calls"`
}

// JSON describes the groups that are switched on.
func (t Tidy) JSON() any {
	answer := tidyJSON{Add: []*ruleJSON{}, Remove: []*ruleJSON{}, Calls: t.Calls}
	for _, g := range t.Chosen {
		described := func(e tidy.Entry) *ruleJSON {
			rule := newRuleJSON(t.Policy, e.Rule)
			rule.Why = Text(t.entryWhy(g, e))
			return rule
		}
		answer.Add = append(answer.Add, each(g.Add, described)...)
		answer.Remove = append(answer.Remove, each(g.Remove, described)...)
	}
	answer.Kept = rulesJSON(t.Policy, Filter(grants(t.Policy.Rules()), func(rule *rules.Rule) bool {
		return !slices.Contains(t.Change.Off, rule)
	}))
	answer.Prompts.Before, answer.Prompts.After = t.Before, t.After
	return answer
}

// PromptsJSON is the JSON of gatewalk why --prompts.
type PromptsJSON struct {
	Prompts  int         `json:"prompts"`
	Inferred int         `json:"inferred"`
	Solved   int         `json:"solved"`
	Saved    int         `json:"saved"`
	Partial  bool        `json:"partial"`
	Groups   []groupJSON `json:"groups"`
}

type groupJSON struct {
	Label    Text        `json:"label"`
	Prompts  int         `json:"prompts"`
	Inferred int         `json:"inferred"`
	Example  Text        `json:"example"`
	Rules    []*ruleJSON `json:"rules"`
	Obstacle Text        `json:"obstacle"`
}

// PromptsJSON describes a plan that only adds.
func (t Tidy) PromptsJSON() PromptsJSON {
	answer := PromptsJSON{t.Recorded, t.Inferred, t.Solved, t.Before - t.After, t.Partial, []groupJSON{}}
	for _, g := range t.Chosen {
		for _, e := range g.Add {
			added := rulesJSON(t.Policy, []*rules.Rule{e.Rule})
			group := groupJSON{Text(e.Text), e.Prompts, e.Inferred, Text(e.Example.String()), added, ""}
			answer.Groups = append(answer.Groups, group)
		}
	}
	for _, left := range t.Left {
		answer.Groups = append(answer.Groups, groupJSON{
			Text(left.Label), left.Prompts, left.Inferred, Text(left.Example.String()), []*ruleJSON{},
			Text(firstFix(left.Advice)),
		})
	}
	return answer
}
