package secret

import (
	"iter"
	"slices"
	"strings"

	"gatewalk/rules/pattern"
)

// value masks the value that starts at i, if it looks the part.
func (s *scanner) value(i int, level suspicion) {
	if level == never || i < s.blob {
		return
	}
	start, end := s.extent(i)
	first, _, _ := strings.Cut(s.text[start:end], " ")
	if after := start + len(first); among("bearer basic token bot apikey", first) {
		if s.at(after) != ' ' {
			return
		}
		start, end = s.extent(s.skip(after, " "))
	}
	if !s.take(start, end, level) && start == i && end-start > 4*reach {
		s.blob = end
	}
}

// take masks a stretch if it looks the part. If it is a variable, the credential is wherever that is set.
func (s *scanner) take(start, end int, level suspicion) bool {
	value := s.text[start:end]
	name, isVariable := strings.CutPrefix(value, "$")
	switch {
	case isVariable && s.at(start-1) == '\'' && ifGenerated.fits(strings.ReplaceAll(name, ".", "")):
		// Single quotes expand nothing.
	case isVariable:
		s.noteVariable(name, level)
		return false
	case !level.fits(value):
		return false
	}
	s.add(start, end)
	return true
}

// variable is one that is used where a credential goes.
type variable struct {
	name  string
	level suspicion
}

// mostVariables bounds how often a text is searched for one.
const mostVariables = 16

func (s *scanner) noteVariable(name string, level suspicion) {
	v := variable{strings.Trim(strings.TrimPrefix(name, "env:"), "{}"), level}
	if v.name != "" && len(s.variables) < mostVariables && !slices.Contains(s.variables, v) {
		s.variables = append(s.variables, v)
	}
}

// followVariables masks what the noted variables are set to, which can be further variables.
func (s *scanner) followVariables() {
	for n := 0; n < len(s.variables); n++ {
		v := s.variables[n]
		s.blob = 0
		for start := range s.occurrences(v.name) {
			end := start + len(v.name)
			switch sign := s.skip(end, " "); {
			case isWord(s.at(start-1)) || s.at(sign) != '=':
			case sign > end: // As PowerShell writes it.
				s.value(s.skip(sign+1, " "), v.level)
			default:
				s.value(sign+1, v.level)
			}
		}
	}
}

// occurrences yields the offsets at which the text has a part, which is not empty.
func (s *scanner) occurrences(part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(part) {
			at := strings.Index(s.text[from:], part)
			if from += at; at < 0 || !yield(from) {
				return
			}
		}
	}
}

// pair masks the password of name:password. A key can also stand as the name, with no password or an X.
func (s *scanner) pair(start, end int, separator byte) {
	at := strings.IndexByte(s.text[start:end], separator)
	if at < 0 {
		s.take(start, end, ifRandom)
		return
	}
	from, to := start+at+1, end
	if from == end && isQuote(s.at(end)) && !isQuote(s.at(start-1)) { // name:'password'
		from, to = s.extent(from)
	}
	if password := s.text[from:to]; among("x x-oauth-basic api_token", password) || !s.take(from, to, always) {
		s.take(start, start+at, ifRandom)
	}
}

var (
	// In a quotedValue, a shell puts a quote between quotes as '\'' or '"'"'.
	quotedValue = pattern.Regexp(`^("([^"\\\r\n]|\\[^\r\n])*"|\\+"[^"\r\n]*"|` +
		`\\*\$?'('\\''|'"'"'|[^'\r\n])*')`)
	// nextMember ends a value in a list such as user=a,password=b.
	nextMember  = pattern.Regexp(`^,([^[:alnum:]]|$|[\w.-]+[=:])`)
	nextCommand = pattern.Regexp(`\$\(|\x60|; | && | \|\|? `)
)

// extent returns the bounds of the value at i, without its quotes, which a JSON string may have
// escaped, and without a rule's closing wildcard. What could start a command ends it, so that
// masking does not hide one.
func (s *scanner) extent(i int) (start, end int) {
	i = min(i, len(s.text))
	quote := s.skip(i, `\`)
	if s.at(quote) == '$' && s.at(quote+1) == '\'' && !s.isClosing(quote+2) { // Bash's $'…'
		quote++
	}
	switch start = quote + 1; {
	case !isQuote(s.at(quote)):
		start, end = i, s.bareEnd(i)
	case s.isClosing(start): // As in grep "token=" src.
		return start, start
	default:
		if end = i + len(quotedValue().FindString(s.ahead(i))) - 1; end < start { // It is never closed.
			end = s.bareEnd(start)
		}
	}
	value := s.text[start:end]
	if strings.ContainsAny(value, "$` ") {
		value = nextCommand().Split(value, 2)[0]
	}
	return start, start + len(strings.TrimRight(strings.TrimSuffix(value, ":*"), `\*`))
}

// bareEnd returns the end of a value that has no quotes.
func (s *scanner) bareEnd(start int) int {
	i := start
	for limit := min(start+longest, len(s.text)); i < limit; i++ {
		switch c, next := s.text[i], s.at(i+1); {
		case isWord(c):
		case c == '\\' && strings.IndexByte("!$&#@*;?<>", next) >= 0:
			i++
		case c == '$' && next == '(', strings.IndexByte(" \t\r\n\\\"'`;&|<>()", c) >= 0:
			return i
		case c == ',' && nextMember().MatchString(s.text[i:]):
			return i
		}
	}
	return i
}

// isClosing reports whether the quote before i seems to end a string.
func (s *scanner) isClosing(i int) bool {
	return i >= len(s.text) || strings.IndexByte(" \r\n),;`", s.text[i]) >= 0
}

// at returns a byte of the text, or 0 outside it.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

// skip returns the index of the first byte from i on that is not in set.
func (s *scanner) skip(i int, set string) int {
	for i < len(s.text) && strings.IndexByte(set, s.text[i]) >= 0 {
		i++
	}
	return i
}

// gap is what parts two words: blanks, and the line continuations of Bash, PowerShell and cmd.
const gap = `(?:[ \t]*\\[\r\n]+|[ \t]+[\x60^][\r\n]+|[ \t])+`

// continues reports whether a line continuation stands at i.
func (s *scanner) continues(i int) bool {
	return isBreak(s.at(i+1)) && (s.at(i) == '\\' || s.at(i-1) == ' ' && (s.at(i) == '`' || s.at(i) == '^'))
}

func (s *scanner) ahead(i int) string  { return s.text[i:min(i+longest, len(s.text))] }
func (s *scanner) behind(i int) string { return s.text[max(i-reach, 0):i] }
