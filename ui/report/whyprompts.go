package report

import (
	"strconv"

	"gatewalk/internal/history/replay"
	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
)

// PromptsHeadline sums up what prompts, in unpainted sentences.
func PromptsHeadline(p *rules.Policy, summary replay.Summary) string {
	if summary.Prompts == 0 {
		return "No recorded call prompted."
	}
	text := prose.Count(summary.Prompts, "prompt") + " recorded"
	if summary.Partial {
		text += " (only the latest were counted)"
	}
	if summary.Solved > 0 {
		text += "; " + strconv.Itoa(summary.Solved) + " would no longer prompt"
	}
	var suggested []*rules.Rule
	for _, group := range summary.Groups {
		suggested = append(suggested, group.Rules...)
	}
	if suggested == nil {
		return text + "."
	}
	return safe.Line(text + ". " + prose.Count(len(suggested), "allow rule") + " in " + p.Where(suggested[0].At) + " would remove " + strconv.Itoa(summary.Saved) + ".")
}

// PromptsJSON is the JSON of gatewalk why --prompts.
type PromptsJSON struct {
	Prompts int         `json:"prompts"`
	Solved  int         `json:"solved"`
	Saved   int         `json:"saved"`
	Partial bool        `json:"partial"`
	Groups  []groupJSON `json:"groups"`
}

type groupJSON struct {
	Label    Text   `json:"label"`
	Prompts  int    `json:"prompts"`
	Example  Text   `json:"example"`
	Rules    []Rule `json:"rules"`
	Obstacle Text   `json:"obstacle"`
}

// NewPromptsJSON describes a summary for scripts.
func NewPromptsJSON(p *rules.Policy, summary replay.Summary) PromptsJSON {
	answer := PromptsJSON{summary.Prompts, summary.Solved, summary.Saved, summary.Partial, []groupJSON{}}
	for _, group := range summary.Groups {
		suggested := []Rule{}
		for _, rule := range group.Rules {
			suggested = append(suggested, Rule{Policy: p, Rule: rule})
		}
		example := Text(group.Example.Call.String())
		answer.Groups = append(answer.Groups, groupJSON{Text(group.Label), group.Prompts, example, suggested, Text(group.Obstacle)})
	}
	return answer
}
