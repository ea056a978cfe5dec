// Package report words gatewalk's answers for every interface: as text for people, as Markdown for
// a review, and as JSON for programs. All that it writes is masked. It knows nothing of bubbletea.
package report

import (
	"strconv"
	"unicode/utf8"

	"gatewalk/internal/text/safe"
	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// A decision's JSON is appended by hand: a batch writes tens of thousands a second, and
// encoding/json would cost more than deciding does. The functions that append members put a comma
// before each, unless it is the first of its object.

// AppendDecision appends the members of check's answer to an open object.
func AppendDecision(b []byte, p *rules.Policy, d *gates.Decision) []byte {
	secret.Remember(d.Call.Argument)
	b = appendWord(b, "verdict", string(d.Verdict))
	b = appendRule(appendKey(b, "rule"), p, d.Rule)
	b = AppendField(b, "reason", d.Reason)
	b = appendWord(b, "cause", string(d.Cause))
	b = appendWord(b, "mode", string(d.Mode))
	b = appendObjects(b, "pieces", d.Pieces, func(b []byte, piece gates.Piece) []byte {
		return appendWord(AppendField(b, "text", piece.Text), "verdict", string(piece.Verdict))
	})
	b = appendObjects(b, "trace", d.Trace, func(b []byte, step gates.Step) []byte {
		b = appendWord(appendNumber(b, "piece", step.Piece), "gate", string(step.Gate))
		if step.Verdict != "" {
			b = appendWord(b, "verdict", string(step.Verdict))
		}
		return AppendField(b, "text", step.Text)
	})
	b = appendObjects(b, "matches", d.Matches, func(b []byte, m gates.Match) []byte {
		return appendWord(appendNumber(appendRuleMembers(b, m.Rule, m.Status), "piece", m.Piece), "standing", d.Standing(m))
	})
	return appendTexts(appendTexts(b, "assumptions", d.Assumptions), "notes", d.Notes)
}

// appendRule appends a rule as an object, or null.
func appendRule(b []byte, p *rules.Policy, rule *rules.Rule) []byte {
	if rule == nil {
		return append(b, "null"...)
	}
	return append(appendRuleMembers(append(b, '{'), rule, p.Status(rule)), '}')
}

// Rule is a rule of a policy, or null, inside a value that encoding/json writes.
type Rule struct {
	Policy *rules.Policy
	Rule   *rules.Rule
}

// MarshalJSON implements [encoding/json.Marshaler].
func (r Rule) MarshalJSON() ([]byte, error) { return appendRule(nil, r.Policy, r.Rule), nil }

func rulesJSON(p *rules.Policy, list []*rules.Rule) []Rule {
	return each(list, func(rule *rules.Rule) Rule { return Rule{p, rule} })
}

// Text is a string that is masked as encoding/json writes it.
type Text string

func asText(text string) Text { return Text(text) }

// MarshalJSON implements [encoding/json.Marshaler].
func (t Text) MarshalJSON() ([]byte, error) { return appendString(nil, secret.Mask(string(t))), nil }

func appendRuleMembers(b []byte, rule *rules.Rule, status rules.Status) []byte {
	b = AppendField(b, "text", rule.Text)
	b = appendWord(b, "behavior", string(rule.Behavior))
	b = appendWord(b, "scope", string(rule.Source.Scope))
	if rule.Source.AddedBy != "" {
		b = appendWord(b, "added_by", rule.Source.AddedBy)
	}
	b = appendString(appendKey(b, "file"), rule.At.File)
	b = appendNumber(appendNumber(b, "line", rule.At.Line), "column", rule.At.Column)
	b = strconv.AppendBool(appendKey(b, "active"), status.Active())
	if !status.Active() {
		b = AppendField(b, "why", status.Why)
	}
	return b
}

// appendKey starts a member.
func appendKey(b []byte, key string) []byte {
	if b[len(b)-1] != '{' {
		b = append(b, ',')
	}
	return append(append(append(b, '"'), key...), '"', ':')
}

// AppendField appends a member whose value is text, masked.
func AppendField(b []byte, key, text string) []byte {
	return appendString(appendKey(b, key), secret.Mask(text))
}

// appendWord appends a member whose value is one of gatewalk's own words.
func appendWord(b []byte, key, word string) []byte {
	return append(append(append(appendKey(b, key), '"'), word...), '"')
}

func appendNumber(b []byte, key string, n int) []byte {
	return strconv.AppendInt(appendKey(b, key), int64(n), 10)
}

func appendObjects[T any](b []byte, key string, items []T, members func([]byte, T) []byte) []byte {
	b = append(appendKey(b, key), '[')
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(members(append(b, '{'), item), '}')
	}
	return append(b, ']')
}

func appendTexts(b []byte, key string, texts []string) []byte {
	b = append(appendKey(b, key), '[')
	for i, text := range texts {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendString(b, secret.Mask(text))
	}
	return append(b, ']')
}

// appendString appends a JSON string. JSON is often read on a terminal, so it also escapes the
// controls that the format would allow.
func appendString(b []byte, text string) []byte {
	b = append(b, '"')
	done := 0
	for i := 0; i < len(text); {
		c := text[i]
		if ' ' <= c && c < 0x7f && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		b = append(b, text[done:i]...)
		switch {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c == '\n':
			b = append(b, `\n`...)
		case r <= 0xffff && safe.IsHazard(r):
			const hex = "0123456789abcdef"
			b = append(b, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		default:
			b = utf8.AppendRune(b, r)
		}
		i += size
		done = i
	}
	return append(append(b, text[done:]...), '"')
}
