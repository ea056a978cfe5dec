package secret

import (
	"slices"
	"strings"

	"gatewalk/rules/pattern"
)

var (
	// dummy is a value that people write where something must be set.
	dummy = pattern.Regexp(`(?i)^(sk-)?(x+|foo|bar|abc|123|no-?key|unused|not.?needed|ollama|local|dev|change.?me|` +
		`(.*[-_ ])?(your|my|here|test|testing|dummy|fake|mock|example|sample|` +
		`placeholder|invalid|expired|wrong|redacted)([-_ ].*)?)$`)
	// inProse ends a text within a message or a search pattern.
	inProse = pattern.Regexp(`(?s)(` + strings.Join([]string{
		`\b(git|gh|glab|jj|hg)\b[^;&|]* (-[a-z]*m|-[tSG]|--message|--title|--notes|--grep)[ =]?`,
		`\bgh (pr|issue) [^;&|]* (-b|--body)[ =]`,
		`\b(grep|egrep|rg|ag|Select-String)( -\S+( \d+)?)* `,
		`\b(pytest|jest|vitest|go test)\b[^;&|]* (-k|-t|-run) `,
	}, "|") + `)\\*("\$\\*\(cat .*|"[^"]*|'[^']*|[^ "']*)$`)
)

// valueOfVariable finds $NAME, ${NAME}, ${NAME:0:8} and ${NAME:-x}, and no test or length of one.
var valueOfVariable = pattern.Regexp(`\$(?:(?:env:)?(\w+)|\{(\w+)(?:\}|:?[^+:\w]|:\d))`)

// Expands reports whether a command has the value of a variable that is named as a credential is.
func Expands(command string) bool {
	return slices.ContainsFunc(valueOfVariable().FindAllStringSubmatch(command, -1), func(names []string) bool {
		return named(names[1]+names[2]) >= ifAssigned
	})
}

// Reveals reports whether text surely holds a credential. [Find] is eager, as a mask too many costs
// little, but an error fails a build. So this counts no remembered value, no dummy and, in a message
// or a search, only what is random.
func Reveals(text string) bool {
	const mostExamined = 100 // Each costs a search of the text before it.
	spans := inPlace(text)
	return slices.ContainsFunc(spans[:min(len(spans), mostExamined)], func(span pattern.Span) bool {
		before, value := text[max(span.Start-longest, 0):span.Start], text[span.Start:span.End]
		return isRandom(value) || !dummy().MatchString(value) && !inProse().MatchString(before)
	})
}
