package report

import (
	"cmp"
	"slices"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/advice/fixes"
	"gatewalk/rules/advice/nearmiss"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/gates"
)

// DecisionJSON is the answer to one call of a batch.
type DecisionJSON struct {
	Verdict     rules.Verdict `json:"verdict"`
	Rule        *ruleJSON     `json:"rule"`
	Reason      Text          `json:"reason"`
	Cause       gates.Cause   `json:"cause"`
	Mode        rules.Mode    `json:"mode"`
	Pieces      []pieceJSON   `json:"pieces"`
	Trace       []stepJSON    `json:"trace"`
	Matches     []matchJSON   `json:"matches"`
	Blocks      []blockJSON   `json:"blocks"`
	Assumptions []Text        `json:"assumptions"`
	Notes       []Text        `json:"notes"`
}

type pieceJSON struct {
	Text    Text          `json:"text"`
	Verdict rules.Verdict `json:"verdict"`
}

type stepJSON struct {
	Piece   int           `json:"piece"`
	Gate    gates.Gate    `json:"gate"`
	Verdict rules.Verdict `json:"verdict,omitempty"`
	Text    Text          `json:"text"`
}

type matchJSON struct {
	*ruleJSON
	Piece    int    `json:"piece"`
	Standing string `json:"standing"`
}

// NewDecisionJSON describes a decision.
func NewDecisionJSON(p *rules.Policy, d *gates.Decision) DecisionJSON {
	secret.Remember(d.Call.Argument)
	return DecisionJSON{
		Verdict: d.Verdict, Rule: newRuleJSON(p, d.Rule), Reason: Text(d.Reason), Cause: d.Cause, Mode: d.Mode,
		Pieces: each(d.Pieces, func(piece gates.Piece) pieceJSON { return pieceJSON{Text(piece.Text), piece.Verdict} }),
		Trace: each(d.Trace, func(step gates.Step) stepJSON {
			return stepJSON{step.Piece, step.Gate, step.Verdict, Text(step.Text)}
		}),
		Matches: each(d.Matches, func(m gates.Match) matchJSON {
			return matchJSON{ruleJSONWith(m.Rule, m.Status), m.Piece, d.Standing(m)}
		}),
		Blocks:      each(d.Blocks, newBlockJSON),
		Assumptions: each(d.Assumptions, asText),
		Notes:       each(d.Notes, asText),
	}
}

// answerJSON is a decision with its advice.
type answerJSON struct {
	DecisionJSON
	NearMisses []nearMissJSON `json:"near_misses"`
	Fixes      []callFixJSON  `json:"fixes"`
	Obstacle   Text           `json:"obstacle"`
}

type nearMissJSON struct {
	Kind   string    `json:"kind"`
	Rule   *ruleJSON `json:"rule"`
	Why    Text      `json:"why"`
	Repair Text      `json:"repair"`
}

type callFixJSON struct {
	Kind         string        `json:"kind"`
	Verdict      rules.Verdict `json:"verdict"`
	Summary      Text          `json:"summary"`
	Effect       Text          `json:"effect"`
	Add          []*ruleJSON   `json:"add"`
	Remove       []*ruleJSON   `json:"remove"`
	Set          []setJSON     `json:"set"`
	Opens        []openingJSON `json:"opens"`
	Calls        []Text        `json:"calls"`
	Instructions []Text        `json:"instructions"`
	Flags        []Text        `json:"flags"`
	Directories  []Text        `json:"directories"`
}

type setJSON struct {
	Key   Text `json:"key"`
	Value Text `json:"value"`
	File  Text `json:"file"`
}

type openingJSON struct {
	Why  Text `json:"why"`
	Call Text `json:"call"`
}

// JSON implements [Report].
func (a Answer) JSON() any {
	answer := answerJSON{
		DecisionJSON: NewDecisionJSON(a.Policy, &a.Decision),
		NearMisses: each(a.Unmatched(), func(m nearmiss.Miss) nearMissJSON {
			return nearMissJSON{string(m.Kind), newRuleJSON(a.Policy, m.Rule), Text(m.Why), Text(m.Repair)}
		}),
		Fixes: []callFixJSON{},
	}
	for _, way := range a.Ways {
		answer.Fixes = append(answer.Fixes, each(way.Fixes, a.fixJSON)...)
		answer.Obstacle = cmp.Or(answer.Obstacle, Text(way.Obstacle))
	}
	// Or a fix for the opposite goal would pass for the best.
	if len(answer.Fixes) > 0 && a.Ways[0].Keep.Kind != "" {
		answer.Fixes = slices.Insert(answer.Fixes, 0, a.fixJSON(a.Ways[0].Keep))
	}
	return answer
}

func (a Answer) fixJSON(fix fixes.Fix) callFixJSON {
	return callFixJSON{
		Kind: string(fix.Kind), Verdict: fix.Verdict, Summary: Text(fix.Summary), Effect: Text(fix.Effect),
		Add: rulesJSON(a.Policy, fix.Change.Add), Remove: rulesJSON(a.Policy, fix.Change.Off),
		Set: each(fix.Change.Set, func(value rules.Value) setJSON {
			return setJSON{Text(value.Key), Text(value.Text), Text(value.At.File)}
		}),
		Opens: each(fix.Opens, func(risk risk.Risk) openingJSON {
			return openingJSON{Text(risk.Why()), Text(risk.Example.String())}
		}),
		Calls:        each(each(fix.Calls, rules.Call.String), asText),
		Instructions: each(fix.Instructions, asText),
		Flags:        each(fix.Flags, asText),
		Directories:  each(fix.Directories(), asText),
	}
}

type blockJSON struct {
	Kind   string `json:"kind"`
	Target Text   `json:"target"`
	Why    Text   `json:"why"`
	File   *Text  `json:"file"`
	Line   *int   `json:"line"`
}

func newBlockJSON(block gates.Block) blockJSON {
	answer := blockJSON{block.Action.Kind(), Text(block.Target), Text(block.Why), orNull(block.At.File), nil}
	if answer.Kind == "host" {
		answer.Target = Text(block.Host())
	}
	if block.At.Line > 0 {
		answer.Line = &block.At.Line
	}
	return answer
}
