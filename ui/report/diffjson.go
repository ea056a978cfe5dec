package report

import (
	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
)

// DiffJSON is the JSON of gatewalk diff.
type DiffJSON struct {
	Revision Text         `json:"revision"`
	Commit   string       `json:"commit"`
	Looser   []changeJSON `json:"looser"`
	Tighter  []changeJSON `json:"tighter"`
	Notes    []Text       `json:"notes"`
}

type changeJSON struct {
	Call   Text          `json:"call"`
	Before rules.Verdict `json:"before"`
	After  rules.Verdict `json:"after"`
	When   Text          `json:"when"`
	Reason Text          `json:"reason"`
	Rule   Rule          `json:"rule"`
	File   Text          `json:"file"`
	Line   int           `json:"line"`
	Old    bool          `json:"in_revision"`
}

// JSON describes the comparison for scripts.
func (c Diff) JSON() DiffJSON {
	describe := func(change compare.Difference) changeJSON {
		return changeJSON{
			Text(spelled(change.Call)), change.Before, change.After, Text(when(change.Session)), Text(originSentence(c.After, change.Origin, asWritten)),
			Rule{c.versionOf(change), change.Rule}, Text(change.At.File), change.At.Line, change.Old,
		}
	}
	return DiffJSON{Text(c.name), c.Commit, each(c.Looser, describe), each(c.Tighter, describe), each(c.Notes, asText)}
}

// spelled writes a call as check takes it, with all of its input.
func spelled(call rules.Call) string {
	if call.Input != "" {
		return call.Tool + "(" + call.Input + ")"
	}
	return call.String()
}
