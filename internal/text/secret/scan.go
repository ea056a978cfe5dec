package secret

import (
	"slices"
	"strings"
)

// reach is how far the scanner looks around a word for context, which keeps it linear.
const reach = 256

// wordEnds end a value that has no quotes.
const wordEnds = " \t\r\n\"'`;&|<>(),\\"

// scanner visits each word of a text once, and looks at what follows the few that could announce
// a credential.
type scanner struct {
	text  string
	found []Span
	done  int // The end of the last credential.
	// blob is the end of a very long word that was no credential. Values inside it are not
	// measured again, one by one.
	blob int
}

func scan(text string) []Span {
	s := scanner{text: text}
	for i := 0; i < len(text); {
		if !isWord(text[i]) {
			i++
			continue
		}
		start := i
		for i < len(text) && isWord(text[i]) {
			i++
		}
		// Most words of a sentence are short and stand before a space.
		if i-start < 12 && text[start] >= 'a' && (i+1 >= len(text) || text[i] == ' ' && text[i+1] != '=') {
			continue
		}
		s.word(start, i)
		i = max(i, s.done)
	}
	return s.found
}

func (s *scanner) add(start, end int) {
	if start >= s.done && start < end {
		s.found, s.done = append(s.found, Span{start, end}), end
	}
}

func (s *scanner) word(start, end int) {
	word, rest := s.text[start:end], s.text[end:]
	if len(word) >= 12 || strings.HasPrefix(rest, ".") {
		if s.token(start); s.done > start {
			return
		}
	}
	switch {
	case word == "-----BEGIN":
		s.privateKey(end)
	case strings.HasPrefix(rest, "://"):
		s.address(end + len("://"))
	case word == "domain" && strings.HasPrefix(rest, ":"):
		s.address(end + 1)
	case start > 0 && s.text[start-1] == '(' && strings.HasPrefix(rest, ":"): // Tool(password:value)
		s.value(s.skip(end+1, " "), named(word))
	case word == "pass" && strings.HasPrefix(rest, ":") && strings.Contains(s.behind(start), "openssl "):
		s.value(end+1, always)
	case word == "Bearer" && strings.HasPrefix(rest, " "):
		s.value(s.skip(end, " "), ifNotWord)
	case word == "-u" || word == "--user" || word == "--proxy-user":
		s.userAndPassword(end)
	case strings.HasPrefix(word, "-u") && strings.HasPrefix(rest, ":"):
		s.userAndPassword(start + len("-u"))
	case strings.HasPrefix(word, "--") || flag(word) != never:
		s.longFlag(word, end)
	case word[0] == '-' && !strings.HasPrefix(rest, "="):
		s.shortFlag(start, end)
	case rest != "":
		s.assignment(word, end)
	}
}

// token finds a well-known token by its shape alone.
func (s *scanner) token(start int) {
	text := s.text[start:]
	for _, prefix := range tokenPrefixes {
		if prefix[0] != text[0] || !strings.HasPrefix(text, prefix) {
			continue
		}
		dotted := prefix == "eyJ" || strings.HasSuffix(prefix, ".")
		end := len(prefix)
		for end < len(text) && (isWord(text[end]) || dotted && text[end] == '.' && end < reach*16) {
			end++
		}
		tail := strings.TrimRight(text[len(prefix):end], ".")
		if isRandom(tail) || len(tail) >= 16 && isMixedCase(tail) && strings.ContainsAny(tail, digits) ||
			prefix[0] == 'A' && len(tail) == 16 && tail == strings.ToUpper(tail) && !strings.ContainsAny(tail, "_-") {
			s.add(start, start+len(prefix)+len(tail))
		}
		return
	}
}

// privateKey masks the body of a PEM block, line by line.
func (s *scanner) privateKey(i int) {
	const header = "PRIVATE KEY-----"
	at := strings.Index(s.ahead(i), header)
	if at < 0 {
		return
	}
	i += at + len(header)
	for start := i; ; i++ {
		// It never ends within a word: the rest of a token would not be known for one.
		ends := i == len(s.text) || strings.HasPrefix(s.text[i:], "--") || !isWord(s.text[i]) && strings.IndexByte("+/=\\ \r\n", s.text[i]) < 0
		if ends || isBreak(s.text[i]) {
			s.add(start, start+len(strings.TrimRight(s.text[start:i], `\ `)))
			start = i + 1
		}
		if ends {
			return
		}
	}
}

// address looks at what follows a URL's scheme. Its query is a series of assignments like any other.
func (s *scanner) address(i int) {
	authority := s.ahead(i)
	for _, prefix := range webhookPrefixes {
		if strings.HasPrefix(authority, prefix) {
			s.value(i+len(prefix), ifNotWord)
			return
		}
	}
	if end := strings.IndexAny(authority, " \t\r\n\"'"); end >= 0 {
		authority = authority[:end]
	}
	authority, path, _ := strings.Cut(authority, "/")
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		s.serverPath(authority, path, i+len(authority)+1)
		return
	}
	if user, password, ok := strings.Cut(authority[:at], ":"); ok && always.fits(password) {
		s.add(i+len(user)+1, i+at)
	} else if ifRandom.fits(user) {
		s.add(i, i+len(user))
	}
}

// serverPath reads the path, which starts at i, of what may be a hosted MCP server. Some have the key there.
func (s *scanner) serverPath(host, path string, i int) {
	if end := strings.IndexAny(path, "?#),"); end >= 0 {
		path = path[:end]
	}
	if !strings.HasPrefix(host, "mcp.") && !strings.HasSuffix(path, "/mcp") && !strings.HasSuffix(path, "/sse") {
		return
	}
	for segment := range strings.SplitSeq(path, "/") {
		if isRandom(segment) {
			s.add(i, i+len(segment))
		}
		i += len(segment) + 1
	}
}

// userAndPassword reads curl's -u name:password, which docker's -u 1000:1000 only resembles.
func (s *scanner) userAndPassword(i int) {
	start, end := s.extent(s.skip(i, " ="))
	user, password, _ := strings.Cut(s.text[start:end], ":")
	if always.fits(password) && !strings.HasPrefix(password, "//") && strings.Contains(s.behind(i), "curl") {
		s.add(start+len(user)+1, end)
	}
}

// longFlag reads --flag=value, --flag value, and "--flag", "value" in a list of arguments.
func (s *scanner) longFlag(word string, end int) {
	level := flag(word)
	switch rest := s.text[end:]; {
	case level == never:
	case strings.HasPrefix(rest, `",`):
		s.value(s.skip(end+2, " \t\r\n"), level)
	case strings.HasPrefix(rest, "="):
		s.value(end+1, level)
	case strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, " -"):
		s.value(s.skip(end, " "), level)
	}
}

func (s *scanner) shortFlag(start, end int) {
	word := s.text[start:end]
	for _, row := range passwordFlags {
		standsAlone := word == row.flag && strings.HasPrefix(s.text[end:], " ")
		if !strings.HasPrefix(word, row.flag) || row.attached == standsAlone {
			continue
		}
		before := s.behind(start)
		at := max(strings.LastIndex(before, row.program+" "), strings.LastIndex(before, row.program+"*"))
		if at < 0 {
			continue
		}
		switch between := before[at+len(row.program)+1:]; {
		case strings.ContainsAny(between, ";|&\n") || row.program == "sshpass" && strings.Trim(between, " *") != "":
			continue
		case row.attached:
			s.value(start+len(row.flag), always)
		default:
			s.value(s.skip(end, " "), always)
		}
		return
	}
}

// assignment reads NAME=value, "name": "value" and Name: value.
func (s *scanner) assignment(name string, end int) {
	i := s.skip(end, `\"'`)
	quoted := i > end
	if i = s.skip(i, " \t"); i == len(s.text) {
		return
	}
	next := s.skip(i+1, " \t")
	switch {
	case s.text[i] == '=' && i == end:
		s.value(i+1, named(name))
	case s.text[i] == ':' && quoted:
		if next = s.skip(next, " \t\r\n"); next < len(s.text) && strings.IndexByte(`\"'`, s.text[next]) >= 0 {
			s.value(next, member(name))
		}
	case s.text[i] == ':' && next > i+1 && isUpper(name[0]) && strings.ContainsAny(name, "-_"), hasEnding(name, "authorization") && s.text[i] == ':':
		s.value(next, named(name))
	case s.text[i] == '=' && next < len(s.text) && strings.IndexByte(`\"'`, s.text[next]) >= 0:
		s.value(next, named(name))
	case s.text[i] == ':' || s.text[i] == '=':
		s.value(next, min(named(name), ifNotWord))
	case i > end && !quoted && strings.Contains(name, "_") || strings.HasSuffix(name, "Token"):
		if named(name) == always { // aws configure set aws_secret_access_key …
			s.value(i, ifRandom)
		}
	}
}

// value masks the value that starts at i, if it looks the part.
func (s *scanner) value(i int, level suspicion) {
	if level == never || i < s.blob {
		return
	}
	start, end := s.extent(i)
	first, _, _ := strings.Cut(s.text[start:end], " ")
	if after := start + len(first); slices.ContainsFunc(schemes, func(scheme string) bool { return strings.EqualFold(scheme, first) }) {
		if !strings.HasPrefix(s.text[after:], " ") {
			return
		}
		start, end = s.extent(s.skip(after, " "))
	}
	if level.fits(s.text[start:end]) {
		s.add(start, end)
	} else if start == i && end-start > 4*reach {
		s.blob = end
	}
}

// extent returns the bounds of the value at i, without its quotes, which a JSON string may have
// escaped, and without a rule's closing wildcard. What could start a command ends it, so that
// masking does not hide one.
func (s *scanner) extent(i int) (start, end int) {
	text := s.text
	start = s.skip(i, `\`)
	switch {
	case start == len(text):
		return start, start
	case text[start] == '"' && start == i:
		start++
		end = closingQuote(text, start)
	case text[start] == '"' || text[start] == '\'':
		start++
		end = s.until(start, text[start-1:start]+"\r\n")
	default:
		start, end = i, s.until(i, wordEnds)
		if end < len(text) && text[end] == '(' && strings.HasSuffix(text[start:end], "$") {
			end--
		}
	}
	if start > i && (end == len(text) || text[end] != text[start-1]) || isClosing(text, start) {
		end = s.until(start, wordEnds) // The quote is never closed, or closes something else.
	}
	value := text[start:end]
	for _, command := range [...]string{"$(", "`", "; ", " && ", " || ", " | "} {
		value, _, _ = strings.Cut(value, command)
	}
	return start, start + len(strings.TrimRight(value, `\:*`))
}

// isClosing reports whether the quote before i seems to end a string, as in grep "token=" src.
func isClosing(text string, i int) bool {
	return i < len(text) && strings.IndexByte(" ),;", text[i]) >= 0
}

// skip returns the index of the first byte from i on that is not in set.
func (s *scanner) skip(i int, set string) int {
	for i < len(s.text) && strings.IndexByte(set, s.text[i]) >= 0 {
		i++
	}
	return i
}

// until returns the index of the first byte from i on that is in set, within the length of the
// longest credential.
func (s *scanner) until(i int, set string) int {
	text := s.text[i:min(i+reach*16, len(s.text))]
	if at := strings.IndexAny(text, set); at >= 0 {
		return i + at
	}
	return i + len(text)
}

func (s *scanner) ahead(i int) string  { return s.text[i:min(i+reach, len(s.text))] }
func (s *scanner) behind(i int) string { return s.text[max(i-reach, 0):i] }
