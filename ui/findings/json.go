package findings

import (
	"encoding/json"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/advice/lint"
	"gatewalk/ui/report"
)

// Report is the JSON of gatewalk lint.
type Report struct {
	Findings []findingJSON `json:"findings"`
}

type findingJSON struct {
	Check     lint.Check  `json:"check"`
	Severity  string      `json:"severity"`
	File      string      `json:"file"`
	Line      int         `json:"line"`
	Column    int         `json:"column"`
	Message   report.Text `json:"message"`
	Remedy    report.Text `json:"remedy"`
	Rule      report.Rule `json:"rule"`
	Proof     *proofJSON  `json:"proof"`
	Removable bool        `json:"removable"`
}

// proofJSON is also a line that check --batch reads.
type proofJSON struct {
	Call    report.Text     `json:"call"`
	Tool    report.Text     `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
	Mode    rules.Mode      `json:"mode"`
	Verdict rules.Verdict   `json:"verdict"`
}

// NewReport describes findings for scripts.
func NewReport(p *rules.Policy, found []lint.Finding) Report {
	r := Report{Findings: make([]findingJSON, len(found))}
	for i, f := range found {
		r.Findings[i] = findingJSON{
			Check: f.Check, Severity: f.Check.Severity().String(), File: f.At.File, Line: f.At.Line, Column: f.At.Column,
			Message: report.Text(f.Message), Remedy: report.Text(f.Remedy), Rule: report.Rule{Policy: p, Rule: f.Rule}, Removable: f.Removable,
		}
		if proof := f.Proof; proof != nil {
			r.Findings[i].Proof = &proofJSON{
				report.Text(proof.Call.String()), report.Text(proof.Call.Tool), json.RawMessage(secret.MaskJSON(proof.Call.JSON())), proof.Mode, proof.Verdict,
			}
		}
	}
	return r
}
