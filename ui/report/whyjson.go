package report

import (
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"gatewalk/internal/text/safe"
	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// AppendJSON appends a line of JSON. The fields of check are today's; those that follow are the log's.
func (s *Story) AppendJSON(b []byte) []byte {
	b = appendCall(AppendDecision(append(b, '{'), s.Policy, &s.Today), s.Call)
	b = appendOrNull(b, "recorded", string(s.Outcome.Verdict()))

	b = append(appendKey(b, "record"), '{')
	b = AppendField(b, "outcome", string(s.Outcome))
	b = strconv.AppendBool(appendKey(b, "refused"), s.Outcome.Refused())
	b = strconv.AppendBool(appendKey(b, "prompt_unclear"), s.PromptUnclear())
	var at string
	if !s.Time.IsZero() {
		at = s.Time.UTC().Format(time.RFC3339Nano)
	}
	for _, field := range [][2]string{
		{"scope", string(s.Scope)}, {"mode", string(s.Mode)}, {"time", at}, {"cwd", s.Dir},
		{"agent", s.Agent}, {"version", string(s.Version)}, {"tool_use_id", s.ID}, {"log", s.Log}, {"reason", s.Reason},
	} {
		b = appendOrNull(b, field[0], field[1])
	}
	b = appendKey(append(b, '}'), "difference")

	if s.Difference.Kind == "" {
		b = append(b, "null"...)
	} else {
		b = AppendField(append(b, '{'), "kind", string(s.Difference.Kind))
		b = append(AppendField(b, "why", s.Difference.Why), '}')
	}
	return append(appendOrNull(b, "fix", s.Fix), "}\n"...)
}

// AppendUnrecorded appends the same line for a call that no log holds.
func AppendUnrecorded(b []byte, p *rules.Policy, d *gates.Decision) []byte {
	b = appendCall(AppendDecision(append(b, '{'), p, d), d.Call)
	return append(appendOrNull(b, "recorded", ""), "}\n"...)
}

func appendCall(b []byte, call rules.Call) []byte {
	b = AppendField(b, "tool_name", call.Tool)
	input := secret.MaskJSON(gjson.Get(call.JSON(), "@ugly").Raw)
	return append(appendKey(b, "tool_input"), safe.JSON(input)...)
}

func appendOrNull(b []byte, key, text string) []byte {
	if text == "" {
		return append(appendKey(b, key), "null"...)
	}
	return AppendField(b, key, text)
}
