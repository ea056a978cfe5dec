package workflow

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules/pattern"
	"gatewalk/settings/internal/parsed"
)

// aboutWho matches a condition on who has caused an event.
var aboutWho = pattern.Regexp(`actor|login|author|sender|user\.|head\.repo|fork`)

// noteGuards notes what may keep strangers from starting a job.
func (s *Launch) noteGuards(isOpen bool) {
	st := s.step
	for _, holder := range slices.Compact([]*parsed.Node{st.job, st.Node}) {
		condition := holder.Member("if")
		written := strings.NewReplacer("${{", "", "}}", "").Replace(condition.Spelled())
		for _, part := range operands(strings.Join(strings.Fields(written), ""), "&&") {
			if condition != nil && (isOpen || aboutWho().MatchString(part)) {
				s.note(Limits, "if", part, condition.NameOffset)
			}
		}
	}
	if environment := st.job.Member("environment"); environment != nil && isOpen {
		s.note(Limits, environment.Name, cmp.Or(environment.Member("name"), environment).Text, environment.NameOffset)
	}
}

// longestCondition bounds the work of [implies], in bytes.
const longestCondition = 2000

// implies reports whether one condition is evidently at least as strict as another.
func implies(strict, loose string) bool {
	if strict == loose || len(strict)+len(loose) > 2*longestCondition {
		return strict == loose
	}
	impliesLoose := func(part string) bool { return implies(part, loose) }
	follows := func(part string) bool { return implies(strict, part) }
	anyStrict, allStrict := operands(strict, "||"), operands(strict, "&&")
	anyLoose, allLoose := operands(loose, "||"), operands(loose, "&&")
	switch {
	case len(anyStrict) > 1:
		return !slices.ContainsFunc(anyStrict, func(part string) bool { return !impliesLoose(part) })
	case len(anyLoose) > 1:
		return slices.ContainsFunc(anyLoose, follows)
	case len(allLoose) > 1:
		return !slices.ContainsFunc(allLoose, func(part string) bool { return !follows(part) })
	case len(allStrict) > 1:
		return slices.ContainsFunc(allStrict, impliesLoose)
	}
	return anyStrict[0] == anyLoose[0]
}

// operands parts a condition without blanks at its outermost operator, if that is the given one.
func operands(condition, operator string) []string {
	var parts []string
	depth, start, quoted, isEnclosed := 0, 0, false, strings.HasPrefix(condition, "(")
	for i := range len(condition) {
		quoted = quoted != (condition[i] == '\'')
		switch rest := condition[i:]; {
		case quoted:
		case rest[0] == '(':
			depth++
		case rest[0] == ')':
			depth--
			isEnclosed = isEnclosed && (depth > 0 || len(rest) == 1)
		case depth > 0:
		case strings.HasPrefix(rest, operator) && i >= start:
			parts, start = append(parts, condition[start:i]), i+len(operator)
		case strings.HasPrefix(rest, "||"): // It binds less tightly than &&.
			return []string{condition}
		}
	}
	if isEnclosed && depth == 0 && len(condition) < longestCondition {
		return operands(condition[1:len(condition)-1], operator)
	}
	return append(parts, condition[start:])
}
