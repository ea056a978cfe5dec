package secret

import "strings"

const (
	reach   = 256  // How far the scanner looks around a word for context, which keeps it linear.
	longest = 4096 // The longest credential.
)

// scanner visits each word of a text once, and looks closer at the few that could announce a
// credential: a name that is given a value, in any notation, and a program that takes one.
type scanner struct {
	text      string
	found     []Span // In no order.
	variables []variable
	skipTo    int // The end of the last credential.
	// blob is the end of a very long word that was no credential. Values inside it are not
	// measured again, one by one.
	blob int
	read int // How many bytes have been read as commands.
}

func scan(text string) []Span {
	s, index := scanner{text: text}, usageIndex()
	for i := 0; i < len(text); {
		if !index.inWord[text[i]] {
			i++
			continue
		}
		start := i
		for i < len(text) && index.inWord[text[i]] {
			i++
		}
		if *index.head(text[start:i]) > 0 && (s.at(i) != ':' || s.at(i+1) == '*') {
			s.command(start, i, index.of(text[start:i]))
		}
		// Most words are short, and stand before a space or end a sentence.
		if i-start < 12 && text[start] != '-' && (i+1 >= len(text) ||
			text[i] == ' ' && text[i+1] != '=' && (text[start] >= 'a' || i-start < 6) || text[i] < 'A' && text[i] != ':' && text[i+1] == ' ' && !isQuote(text[i])) {
			continue
		}
		s.skipTo = 0
		s.word(start, i)
		i = max(i, s.skipTo)
	}
	s.followVariables()
	return s.found
}

func (s *scanner) add(start, end int) {
	if start < end {
		s.found, s.skipTo = append(s.found, Span{start, end}), end
	}
}

func (s *scanner) word(start, end int) {
	word, before, after := s.text[start:end], s.at(start-1), s.at(end)
	if len(word) >= 12 || after == '.' {
		if s.token(start); s.skipTo > start {
			return
		}
	}
	switch {
	case word == "-----BEGIN":
		s.privateKey(end)
	case word[0] == '-':
		s.longFlag(word, end)
	case after == ':':
		s.afterColon(start, end)
	case after == '(' && before == '@' && word == "tcp": // name:password@tcp(host), as Go's drivers have it.
		s.pair(start-len(s.behind(start))+strings.LastIndexAny(s.behind(start), " \t\r\n\"'=(")+1, start-1, ':')
	case after == '(' && (hasEnding(word, "_auth") || hasEnding(word, "credential") || word == "login"):
		s.secondArgument(end + 1)
	case after == '(' && isQuote(s.at(end+1)):
		s.value(end+1, min(named(word), ifGenerated))
	case after == ']' && s.at(end+1) == '=': // A form's user[password]=
		s.value(end+2, named(word))
	case after == '=' && s.at(end+1) == '(' && word == "auth":
		s.secondArgument(end + 2)
	case after == '>' && before == '<':
		s.value(end+1, min(named(word), ifNotWord))
	case strings.IndexByte("= \t\\\"'", after) >= 0:
		s.assignment(start, end)
	}
}

// longFlag reads --flag=value, --flag value, and "--flag", "value" in a list of arguments.
func (s *scanner) longFlag(word string, end int) {
	level := flag(word)
	switch next := s.nextWord(end); {
	case level == never:
	case strings.HasPrefix(s.text[end:], `",`) || strings.HasPrefix(s.text[end:], `',`):
		if next = s.skip(end+2, " \t\r\n"); s.at(next+1) != '-' {
			s.value(next, level)
		}
	case s.at(end) == '=' && (word[1] == 'D' || word[1] == 'P'): // A property of Java or Gradle.
		s.value(end+1, named(word))
	case s.at(end) == '=':
		s.flagValue(end+1, level)
	case s.at(end) == ':' && word[1] != '-':
		s.value(end+1, level)
	case next > end && s.at(next) != '-':
		s.flagValue(next, level)
	}
}

// flagValue sees past the pass: that OpenSSL and its imitators put before a password.
func (s *scanner) flagValue(i int, level suspicion) {
	if !strings.HasPrefix(s.text[i:], "pass:") {
		s.value(i, level)
	}
}

// afterColon reads Name: value, and what else has a colon after a word.
func (s *scanner) afterColon(start, end int) {
	name, before, next := s.text[start:end], s.at(start-1), s.skip(end+1, " \t")
	switch {
	case strings.HasPrefix(s.text[end:], "://"):
		s.address(end + len("://"))
	case name == "domain":
		s.address(end + 1)
	case name == "thin" && before == ':': // jdbc:oracle:thin:name/password@host
		s.valueAs(end+1, logon, always)
	case hasEnding(name, "authorization"):
		s.authorization(next)
	case among("cookie set-cookie", name):
		s.cookies(next)
	default:
		level := named(name)
		isHeader := strings.HasPrefix(name, "X-") || strings.HasPrefix(name, "x-") ||
			strings.ContainsAny(name, "-_") && (isUpper(name[0]) && next > end+1 || isQuote(before))
		isSwitch := before == '/' && s.at(start-2) == ' '                                      // /password:value, on Windows.
		isParameter := before == '(' && next == end+1                                          // Tool(password:value)
		isSource := name == "pass" && next == end+1 && strings.Contains(s.behind(start), " -") // -passin pass:value
		if level != never && !isHeader && !isSwitch && !isParameter && !isSource {
			level = s.inCode(start, next, level)
		}
		s.value(next, level)
	}
}

// inCode lowers the suspicion of name: value or name = value, where a bare value is often a type or
// a variable, unless it is all that its line holds, as in YAML.
func (s *scanner) inCode(name, value int, level suspicion) suspicion {
	if isQuote(s.at(s.skip(value, `\`))) {
		return level
	}
	end, indent := s.bareEnd(value), strings.TrimRight(s.behind(name), " \t-")
	switch alone := strings.HasSuffix(indent, "\n") && isBreak(s.at(end)) && !strings.ContainsAny(s.text[value:end], ".[_"); {
	case s.at(end) == '(':
		return never
	case alone && level == always:
		return always
	case alone:
		return min(level, ifNotWord)
	}
	return min(level, ifNotName)
}

// authorization reads the header's value: a credential, alone or after a scheme of any name.
func (s *scanner) authorization(i int) {
	start := s.skip(i, `\"'`)
	if start > i && s.isClosing(start) {
		return
	}
	end, level := s.bareEnd(start), ifNotWord
	switch {
	case among(schemes, s.text[start:end]):
		start, level = s.skip(end, " "), always
	case s.at(end) == ' ' && !ifGenerated.fits(s.text[start:end]) && s.at(start) != '$':
		start = s.skip(end, " ")
	case isQuote(s.at(s.skip(end, `\`))):
		level = always
	}
	if isQuote(s.at(s.skip(start, `\`))) && s.at(start-1) != ' ' {
		return
	}
	start, end = s.extent(start)
	// As in Token token=…, and unlike the padding of base64.
	if name, value, _ := strings.Cut(s.text[start:end], "="); !strings.ContainsAny(name, digits) && strings.Trim(value, "=") != "" {
		start += len(name) + 1
	} else if name != s.text[start:end] && isQuote(s.at(end)) && !s.isClosing(end+1) {
		start, end = s.extent(end)
	}
	s.take(start, end, level)
}

// cookies reads a=1; b=2. Any of them can be the session.
func (s *scanner) cookies(i int) {
	for {
		end := s.bareEnd(i)
		name, _, ok := strings.Cut(s.text[i:end], "=")
		if !ok {
			s.take(i, end, ifNotName)
			return
		}
		level := max(named(name), ifNotWord)
		if strings.Contains(strings.ToLower(name), "sess") || hasEnding(name, "sid") {
			level = always
		}
		if s.value(i+len(name)+1, level); s.at(end) != ';' {
			return
		}
		i = s.skip(end+1, " ")
	}
}

// assignment reads NAME=value, name = value, "name": "value", ("name", "value") and NAME value.
func (s *scanner) assignment(start, end int) {
	name, before := s.text[start:end], s.at(start-1)
	if s.at(end) == '=' {
		s.assigned(start, end)
		return
	}
	i := s.skip(end, `\"'`)
	quoted := i > end && isQuote(s.text[i-1])
	if quoted && s.at(i) == ']' {
		i++
	}
	i = s.skip(i, " \t")
	next := s.skip(i+1, " \t>")
	switch sign := s.at(i); {
	case sign == ':' && quoted:
		if next = s.skip(next, " \t\r\n"); isQuote(s.at(s.skip(next, `\`))) {
			s.value(next, member(name))
		}
	case sign == ',' && quoted:
		if isQuote(s.at(s.skip(next, `\`))) {
			s.value(next, min(named(name), ifGenerated))
		}
	case sign == '=' && s.at(i+1) != '=':
		if level := named(name); level != never {
			s.value(next, s.inCode(start, next, level))
		}
	case name == "Bearer":
		s.value(i, ifNotWord)
	case !quoted && i > end && before != '$' && before != '/' && sign != '-': // aws configure set aws_secret_access_key …
		if known := len(s.found); named(name) >= ifAssigned {
			s.value(i, ifGenerated)
			s.dropIfOperand(start, known)
		}
	}
}

// assigned reads NAME=value, with no space around the sign.
func (s *scanner) assigned(start, end int) {
	name, before := s.text[start:end], s.at(start-1)
	level := named(name)
	if level == never && (before == '?' || before == '&') && among(queryNames, name) {
		level = ifRandom
	}
	switch isVariable := level != never && name == strings.ToUpper(name); {
	case level == never:
	case among("pass", name) && isNumber(s.text[end+1:s.bareEnd(end+1)]): // A count of tests.
	case isVariable && isQuote(before) && isAlnum(s.at(end+1)): // "NAME=value", in which ( and & are text.
		stop := s.until(end, " \t\r\n;|`\\"+string(before))
		if s.at(stop) != before || strings.Contains(s.text[end:stop], "$(") || strings.Count(s.text[end:stop], "=") > 1 || !s.take(end+1, stop, level) {
			s.value(end+1, level)
		}
	case !isVariable && (before == '(' || strings.HasSuffix(s.text[:start], ", ")): // An argument in code.
		s.value(end+1, s.inCode(start, end+1, level))
	default:
		s.value(end+1, level)
	}
}

// secondArgument reads ("name", "password").
func (s *scanner) secondArgument(i int) {
	if !isQuote(s.at(i)) {
		return
	}
	end := s.quotedEnd(i+1, false) + 1
	if next := s.skip(end+1, " "); s.at(end) == ',' && isQuote(s.at(next)) {
		s.value(next, always)
	}
}
