package secret

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

// A command is read from its program on, wherever that stands: behind a wrapper, in a rule, in the
// quotes of ssh or sh -c, or in a sentence.

// usagesOf has the rows of each program and subcommand.
var usagesOf = func() map[string][]*usage {
	rows := map[string][]*usage{}
	for i, u := range usages {
		for word := range strings.FieldsSeq(cmp.Or(u.programs, u.subcommands)) {
			rows[word] = append(rows[word], &usages[i])
		}
	}
	return rows
}()

// command looks for credentials among the arguments of the program whose name lies between two offsets.
func (s *scanner) command(start, end int) {
	rows := usagesOf[strings.ToLower(s.text[start:end])]
	if len(rows) == 0 || strings.IndexByte(".$@", s.at(start-1)) >= 0 {
		return
	}
	if s.read > 4*(len(s.text)+start+longest) { // Text that is made of programs' names would take quadratic time.
		return
	}
	if suffix := s.text[end:min(end+4, len(s.text))]; among(".exe .cmd .bat .jar", suffix) {
		end += len(suffix)
	}
	if rows[0].programs != "" {
		end = s.skip(end, `"'*`)
	}
	stop, first := s.commandEnd(end), len(s.found)
	if stop > end && s.at(end) != ' ' && s.at(end) != '\t' && !strings.HasPrefix(s.text[end:], ":*") {
		return
	}
	words := s.arguments(end, stop)
	isContainer := len(words) > 0 && among(plainPrograms, words[0].Text)
	for _, u := range rows {
		isPath := u.subcommands != "" && s.at(start-1) == '/'
		if !isPath && (u.programs == "" || u.input || !isContainer) {
			s.apply(u, words, start, stop)
		}
	}
	s.dropIfOperand(start, first)
}

// dropIfOperand takes back all but the first credentials that were found, if the word at i that
// announced the others is only the name of a file or a container.
func (s *scanner) dropIfOperand(i, first int) {
	if len(s.found) == first {
		return
	}
	before := s.behind(i)
	before = strings.TrimLeft(before[strings.LastIndexAny(before, ";&|(\n\"'`")+1:], " ")
	program, _, hasOperands := strings.Cut(before[programs.Read(before).Inner:], " ")
	mayRunIt := !among(plainPrograms, program) || among("sh bash", program) || strings.Contains(before, "-exec")
	if strings.HasSuffix(before, "-name ") || hasOperands && !mayRunIt {
		s.found, s.skipTo = s.found[:first], 0
	}
}

// commandEnd returns where the command ends that goes on at i: at an operator, or at a quote that
// closes what the command stands in. Escaped quotes end it too, as the unescaped text is read as well.
func (s *scanner) commandEnd(from int) int {
	var quote byte
	i, depth := from, 0
	defer func() { s.read += i - from }()
	for ; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case c == '\\' && quote == 0 && (s.at(i+1) == '"' || s.at(i+1) == 'n' && s.at(i-1) == '\\'):
			return i
		case quote != '\'' && s.continues(i):
			i = s.skip(i+1, "\r\n") - 1
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case isQuote(c) && s.isClosing(i+1) && s.at(i-1) != ' ' && s.at(i+2) != c:
			return i
		case isQuote(c):
			quote = c
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case depth == 0 && strings.IndexByte(";&|)`\r\n", c) >= 0 && s.at(i-1) != '>':
			return i
		}
	}
	return len(s.text)
}

// arguments returns the words between two offsets, without redirections and line continuations.
func (s *scanner) arguments(from, to int) []shell.Token {
	var words []shell.Token
	isTarget := false
	for word := range shell.ScanWords(s.text[from:to], "\r") {
		word.At = pattern.Span{Start: from + word.At.Start, End: from + word.At.End}
		word.Text = strings.TrimSuffix(word.Text, ":*") // How a rule can end.
		operator := strings.TrimLeft(word.Raw, digits)
		redirects := strings.HasPrefix(operator, ">") || strings.HasPrefix(operator, "<")
		if !isTarget && !redirects && !s.continues(word.At.Start) {
			words = append(words, word)
		}
		isTarget = redirects && strings.Trim(operator, "<>") == ""
	}
	return words
}

// apply masks what one usage says is a credential. The command lies between start and stop.
func (s *scanner) apply(u *usage, words []shell.Token, start, stop int) {
	isWanted := func(w shell.Token) bool { return slices.Contains(strings.Fields(u.with), w.Text) }
	if u.with != "" && !slices.ContainsFunc(words, isWanted) {
		return
	}
	if u.after != "" {
		at := slices.IndexFunc(words, func(w shell.Token) bool { return among(u.after, w.Text) })
		if at < 0 {
			return
		}
		words = words[at+1:]
	}
	level := cmp.Or(u.level, always)
	switch {
	case u.input:
		s.input(start, stop, u.form, level)
	case u.flags != "":
		s.flagValues(u, words, level)
	default:
		s.operands(u, words, level)
	}
}

func (s *scanner) flagValues(u *usage, words []shell.Token, level suspicion) {
	for i, word := range words {
		if u.form == leading && !strings.HasPrefix(word.Text, "-") && word.Text != "*" {
			return
		}
		for flag := range strings.FieldsSeq(u.flags) {
			rest, isFlag := strings.CutPrefix(strings.TrimLeft(word.Raw, `"'`), flag)
			switch from := word.At.End - len(rest); {
			case word.Text == flag, u.form == colon && endsCluster(word.Text, flag):
				if u.form != attached && i+1 < len(words) && !strings.HasPrefix(words[i+1].Raw, "-") {
					s.valueAs(words[i+1].At.Start, u.form, level)
				}
			case !isFlag || rest == "":
			case u.form == attached:
				s.value(from, level)
			case rest[0] == '=' || rest[0] == ':':
				s.valueAs(from+1, u.form, level)
			case len(flag) != 2 || flag[0] != '-':
			case u.form == plain && !isQuote(rest[0]): // It could be another flag, as -port is.
				s.value(from, min(level, ifNotWord))
			default:
				s.valueAs(from, u.form, level)
			}
		}
	}
}

// shortFlags is a word of several, as -su is.
var shortFlags = pattern.Regexp(`^-[[:alnum:]]{2,}$`)

// endsCluster reports whether a word is several short flags, of which this is the last.
func endsCluster(word, flag string) bool {
	return len(flag) == 2 && strings.HasSuffix(word, flag[1:]) && shortFlags().MatchString(word)
}

func (s *scanner) operands(u *usage, words []shell.Token, level suspicion) {
	// Where operands are not counted, the word after a long flag is taken for its value.
	previous, uncounted := "", u.operand == everyOperand || u.operand == storedValues
	words = slices.DeleteFunc(slices.Clone(words), func(w shell.Token) bool {
		isValue := uncounted && strings.HasPrefix(previous, "--") && !strings.Contains(previous, "=")
		previous = w.Raw
		return isValue || strings.HasPrefix(w.Raw, "-") || w.Raw == "="
	})
	for i, word := range words {
		switch u.operand {
		case operand(i + 1), everyOperand:
			s.valueAs(word.At.Start, u.form, level)
		case lastOperand:
			if i > 0 && i == len(words)-1 {
				s.valueAs(word.At.Start, u.form, level)
			}
		case storedValues:
			if i > 0 || strings.Contains(word.Text, "=") {
				s.valueAs(word.At.Start, setting, level)
			}
		case namedOperand:
			if i > 0 && i <= 3 && strings.Trim(s.text[words[i-1].At.End:word.At.Start], " \t\r\n\\`^") == "" {
				s.value(word.At.Start, settingNamed(words[i-1].Text))
			}
		}
	}
}

// settingNamed grades the name in set NAME VALUE, such as Db:Password or pypi-token.pypi. The words
// can also be a sentence, unless the name is no plain word.
func settingNamed(name string) suspicion {
	level := never
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == ':' || r == '/' }) {
		level = max(level, named(part))
	}
	switch {
	case strings.ContainsAny(name, "= "), name == "user.signingkey": // In git, that is a key's name.
		return never
	case strings.ContainsAny(name, "_.:") || name != strings.ToLower(name):
		return level
	}
	return min(level, ifNotName)
}

// logonForm is name/password, and not option=/path.
var logonForm = pattern.Regexp(`^[[:alnum:]]([^/]*[^/=])?/[^/]*$`)

// valueAs masks the credential in the value at i.
func (s *scanner) valueAs(i int, form form, level suspicion) {
	start, end := s.extent(i)
	value := s.text[start:end]
	switch form {
	case colon:
		_, password, _ := strings.Cut(value, ":")
		if (level == always || level.fits(password)) && !strings.HasPrefix(password, "//") {
			s.pair(start, end, ':')
		}
	case comma:
		s.pair(start, end, ',')
	case percent:
		s.pair(start, end, '%')
	case logon:
		account := value[:cmp.Or(strings.LastIndexByte(value, '@')+1, len(value)+1)-1]
		if logonForm().MatchString(account) && !strings.HasSuffix(account, ".sql") {
			s.pair(start, start+len(account), '/')
		}
	case jar:
		if strings.Contains(value, "=") {
			s.cookies(start)
		}
	case setting:
		switch name, rest, _ := strings.Cut(value, "="); {
		case strings.Trim(rest, "=") != "":
			s.take(start+len(name)+1, end, level)
		case name != value && start == i && isQuote(s.at(end)):
			s.value(end, level)
		default:
			s.take(start, end, level)
		}
	default:
		if strings.Trim(value, digits) != ":" { // Ports, as in docker run mongo -p 80:80.
			s.take(start, end, level)
		}
	}
}

// input masks what the command between two offsets is fed: a here-string, the first line of a
// here-document, or what is echoed into it.
func (s *scanner) input(start, stop int, form form, level suspicion) {
	if at := strings.Index(s.text[start:stop], "<<"); at >= 0 {
		if at += start + len("<<"); s.at(at) == '<' {
			s.valueAs(s.skip(at+1, " "), form, level)
		} else if isBreak(s.at(stop)) {
			s.valueAs(s.skip(stop, " \t\r\n"), form, level)
		}
		return
	}
	from := max(start-longest, 0)
	s.read += start - from
	pipe := strings.LastIndexAny(s.text[from:start], "|;&") + from
	if pipe < from || s.text[pipe] != '|' || s.at(pipe-1) == '|' {
		return
	}
	before := strings.TrimRight(s.text[from:pipe], " \\\r\n")
	echo := max(strings.LastIndex(before, "echo "), strings.LastIndex(before, "printf "))
	if echo >= 0 && s.commandEnd(from+echo) == pipe {
		words := s.arguments(from+echo, pipe)
		if last := words[len(words)-1]; len(words) > 1 && !among("y n", last.Text) {
			s.valueAs(last.At.Start, form, level)
		}
	} else if match := lastString().FindStringSubmatchIndex(before); match != nil {
		s.valueAs(from+match[2], form, level)
	}
}

// lastString is one that stands for a command, as PowerShell pipes it.
var lastString = pattern.Regexp(`(?:^|[=(;\x60\n]) *("[^"]*"|'[^']*')$`)
