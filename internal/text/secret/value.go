package secret

import (
	"slices"
	"strings"
)

// wordEnds end a value that has no quotes.
const wordEnds = " \t\r\n\"'`;&|<>()"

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
	case isVariable && s.at(start-1) == '\'' && ifGenerated.fits(strings.ReplaceAll(name, ".", "")): // Single quotes expand nothing.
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
	if v.name != "" && named(v.name) < level && len(s.variables) < mostVariables && !slices.Contains(s.variables, v) {
		s.variables = append(s.variables, v)
	}
}

// followVariables masks what the noted variables are set to, which can be further variables.
func (s *scanner) followVariables() {
	for n := 0; n < len(s.variables); n++ {
		v := s.variables[n]
		s.blob = 0
		for end := 0; ; {
			at := strings.Index(s.text[end:], v.name)
			if at < 0 {
				break
			}
			start := end + at
			end = start + len(v.name)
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

// extent returns the bounds of the value at i, without its quotes, which a JSON string may have
// escaped, and without a rule's closing wildcard. What could start a command ends it, so that
// masking does not hide one.
func (s *scanner) extent(i int) (start, end int) {
	text := s.text
	i = min(i, len(text))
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
		if end = s.quotedEnd(start, quote > i); s.at(end) != text[quote] { // It is never closed.
			end = s.bareEnd(start)
		}
	}
	value := text[start:end]
	for _, command := range [...]string{"$(", "`", "; ", " && ", " || ", " | "} {
		value, _, _ = strings.Cut(value, command)
	}
	return start, start + len(strings.TrimRight(strings.TrimSuffix(value, ":*"), `\*`))
}

// quotedEnd returns the index of the quote that closes the one before i, or else of the line's end.
func (s *scanner) quotedEnd(i int, escaped bool) int {
	quote := s.text[i-1 : i]
	if quote == `"` && !escaped {
		return closingQuote(s.text[:min(i+longest, len(s.text))], i)
	}
	end := s.until(i, quote+"\r\n")
	for _, inner := range [...]string{`'\''`, `'"'"'`} { // How a shell puts a quote between quotes.
		for strings.HasPrefix(s.text[end:], inner) && end < i+longest {
			end = s.until(end+len(inner), quote+"\r\n")
		}
	}
	return end
}

// bareEnd returns the end of a value that has no quotes.
func (s *scanner) bareEnd(start int) int {
	i := start
	for limit := min(start+longest, len(s.text)); i < limit; i++ {
		switch c, next := s.text[i], s.at(i+1); {
		case c == '\\' && strings.IndexByte("!$&#@*;?<>", next) >= 0:
			i++
		case c == '\\', c == '$' && next == '(', strings.IndexByte(wordEnds, c) >= 0:
			return i
		case c == ',' && (!isAlnum(next) || s.startsMember(i+1)):
			return i
		}
	}
	return i
}

// startsMember reports whether the next of a list such as user=a,password=b starts at i.
func (s *scanner) startsMember(i int) bool {
	for isWord(s.at(i)) || s.at(i) == '.' {
		i++
	}
	return s.at(i) == '=' || s.at(i) == ':'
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

// nextWord skips the blanks from i on, and the line continuations of Bash, PowerShell and cmd.
func (s *scanner) nextWord(i int) int {
	for {
		if i = s.skip(i, " \t"); !s.continues(i) {
			return i
		}
		i = s.skip(i+1, "\r\n")
	}
}

func (s *scanner) continues(i int) bool {
	return isBreak(s.at(i+1)) && (s.at(i) == '\\' || s.at(i-1) == ' ' && (s.at(i) == '`' || s.at(i) == '^'))
}

// until returns the index of the first byte from i on that is in set, within the length of the
// longest credential.
func (s *scanner) until(i int, set string) int {
	text := s.text[i:min(i+longest, len(s.text))]
	if at := strings.IndexAny(text, set); at >= 0 {
		return i + at
	}
	return i + len(text)
}

func (s *scanner) ahead(i int) string  { return s.text[i:min(i+reach, len(s.text))] }
func (s *scanner) behind(i int) string { return s.text[max(i-reach, 0):i] }
