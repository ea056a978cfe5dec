package workflow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gatewalk/rules/pattern"
)

// This file reads no language. It finds the client's permission options by their names, in any text, so
// that a change to one which no launch accounts for is reported.

var (
	sdk     = pattern.Regexp(`claude[-_](agent|code)[-_]sdk|["']@anthropic-ai/claude-code["']`)
	program = pattern.Regexp("[\"'`/]claude[\"'`]|\\bclaude(-code(@\\S+)?)?[ \\t]+([-\"'$\\\\]|mcp |plugin )|" +
		"(?i:claude_?(bin|cli|cmd|path))")

	// unmistakable is what no other program's source is likely to hold.
	unmistakable = pattern.Regexp(`\bclaude["',]* +["']?-|--print\b|--allowed-?[tT]ools|` +
		`--permission-mode|-skip-permissions`)

	// Each spelling of an option starts with a literal, which makes the search quick.
	flag = pattern.Regexp(`--(?:(allowed-?[tT]ools|(?:allow-)?dangerously-[\w-]+|add-dir|mcp-config|plugin-(?:dir|url))|` +
		`(disallowed-?[tT]ools|permission-[\w-]+|managed-settings|setting-sources|strict-mcp-config)|` +
		`(settings|tools|agents?)(?:[^\w-]|$))`)
	installer = pattern.Regexp(`claude (mcp add|plugin (?:install|marketplace add))`)
	jsonKey   = pattern.Regexp(`"(?:(mcpServers|enableAllProjectMcpServers)|(permissions|hooks|sandbox))\\?" *:`)

	// What follows a name that is a key, and one that is given a value.
	afterKey      = pattern.Regexp(`^["']?\]?(\s*[:=]|[ \t]*[,}])`)
	afterVariable = pattern.Regexp(`^(["']? *(\+?=|:|<<)|\.(push|append|extend|add)\b)`)

	reference  = pattern.Regexp(`\$\{?(\w+)|\b(?:inputs|matrix|env|outputs)\.([\w-]+)`)
	identifier = pattern.Regexp(`"[^"\n]*"|'[^'\n]*'|(?:\w+\??\.)*([A-Za-z_]\w*)(\s*[:=])?`)
	constant   = pattern.Regexp(`\b[A-Z][A-Z0-9_]+\b`)
	remark     = pattern.Regexp(`(?m)^[ \t]*(#|//|/\*|\* ).*`)
)

// The groups of an option, as an expression above has them too.
const (
	granting = iota // It can only grant.
	anyOther
	common // Other programs use its name too.
)

// sdkKeys are the options of the SDKs, in lower case and without underscores.
var sdkKeys = map[string]int{
	"allowedtools": granting, "additionaldirectories": granting, "adddirs": granting,
	"dangerouslyskippermissions": granting, "allowdangerouslyskippermissions": granting,
	"disallowedtools": anyOther, "permissionmode": anyOther, "permissionprompttoolname": anyOther,
	"canusetool": anyOther, "settingsources": anyOther, "mcpservers": anyOther, "strictmcpconfig": anyOther,
	"tools": common, "hooks": common, "settings": common, "sandbox": common, "agents": common, "plugins": common,
	"extraargs": common,
}

func mentionsClient(text string) bool { return strings.Contains(strings.ToLower(text), "claude") }

// MayStartClient reports whether a text, in any language, names the client as a program or uses its SDK.
func MayStartClient(text string) bool {
	return mentionsClient(text) && (sdk().MatchString(text) || program().MatchString(text))
}

// looseOptions lists the options that no launch accounts for.
func (f *launchFile) looseOptions() []Term {
	for _, s := range f.launches {
		for _, c := range joinPlaced(append([]placed{s.settings, s.prompt}, s.args...), " ") {
			f.read[int(c.at)] = true // Where it is not certain, the launch has a term for it.
		}
	}
	found, code := &Launch{file: f}, f.code()
	found.noteOptions(flag(), len(f.launches) > 0 || strings.Contains(code, "--") && unmistakable().MatchString(code))
	found.noteOptions(installer(), true)
	if f.isProgram() {
		found.noteKeys(sdk().MatchString(code))
	} else {
		found.noteOptions(jsonKey(), true)
	}
	slices.SortFunc(found.Terms, func(a, b Term) int { return cmp.Or(a.At.Line-b.At.Line, a.At.Column-b.At.Column) })
	return found.Terms
}

func (f *launchFile) isProgram() bool { return !IsYAML(f.name) && !IsShell(f.name, f.text) }

func (s *Launch) noteOptions(spelling *regexp.Regexp, isSure bool) {
	for _, match := range spelling.FindAllStringSubmatchIndex(s.file.code(), -1) {
		group := slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 }) / 2
		to := match[3+2*group]
		s.noteOption(group, to-len(strings.TrimPrefix(s.file.text[match[0]:to], `"`)), to, isSure)
	}
}

func (s *Launch) noteKeys(isSure bool) {
	for word, offsets := range s.file.words() {
		group, isKey := sdkKeys[strings.ToLower(strings.ReplaceAll(word, "_", ""))]
		for _, from := range offsets {
			if to := from + len(word); isKey && afterKey().MatchString(s.file.code()[to:]) {
				s.noteOption(group, from, to, isSure)
			}
		}
	}
}

// noteOption notes the option whose name takes up a stretch. A common one counts only with isSure.
func (s *Launch) noteOption(group, from, to int, isSure bool) {
	if f := s.file; !f.read[from] && (group != common || isSure) && f.charge(0) {
		s.note([]TermKind{Opens, Either, Either}[group], f.text[from:to], f.meaning(from, to), from)
	}
}

// words returns where each word of the code stands.
func (f *launchFile) words() map[string][]int {
	if f.wordsAt == nil {
		f.wordsAt = map[string][]int{}
		endsWord := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		from := 0
		for word := range strings.FieldsFuncSeq(f.code(), endsWord) {
			from += strings.Index(f.code()[from:], word)
			f.wordsAt[word], from = append(f.wordsAt[word], from), from+len(word)
		}
	}
	return f.wordsAt
}

// code is the file's text with blanks for its lines of comment.
func (f *launchFile) code() string {
	if f.uncommented == "" {
		blank := func(line string) string { return strings.Repeat(" ", len(line)) }
		f.uncommented = remark().ReplaceAllStringFunc(f.text, blank)
	}
	return f.uncommented
}

// meaning spells the value of an option, with what the file says of the names in it.
func (f *launchFile) meaning(from, to int) string {
	value, names, isProgram := f.valueAfter(from, to), "", f.isProgram()
	if squeezed(value) == "" && f.text[from] != '-' {
		names = "$" + f.text[from:to] // As in { allowedTools }.
	}
	for _, match := range identifier().FindAllStringSubmatch(value, -1) {
		if isProgram && match[1] != "" && match[2] == "" {
			names += " $" + match[1]
		}
	}
	return squeezed(value) + f.definitions(value+names)
}

// definitions spells all that the file assigns to the variables in a text, and to the variables and
// constants in that.
func (f *launchFile) definitions(text string) string {
	var spelled strings.Builder
	seen := map[string]bool{}
	for queue := []string{text}; len(queue) > 0 && f.charge(0); queue = queue[1:] {
		for _, match := range reference().FindAllStringSubmatch(queue[0], -1) {
			name := cmp.Or(match[1], match[2])
			if seen[name] || isInert(name) || !f.charge(0) {
				continue
			}
			seen[name], f.followed[name] = true, true
			for _, from := range f.words()[name] {
				if to := from + len(name); f.isAssigned(from, to) {
					value := f.valueAfter(from, to)
					queue = append(queue, constant().ReplaceAllString(value, "$$$0"))
					spelled.WriteString("\n" + squeezed(value))
				}
			}
		}
	}
	return spelled.String()
}

// isAssigned reports whether a name is given a value, or a function's body, where it stands.
func (f *launchFile) isAssigned(from, to int) bool {
	before := strings.TrimRight(f.code()[:from], " ")
	isFunction := strings.HasSuffix(before, "function") || strings.HasSuffix(before, "def")
	return f.charge(1) && (isFunction || afterVariable().MatchString(f.code()[to:]))
}

// valueAfter returns what follows a name, as far as brackets, quotes and indentation suggest that it
// belongs to it. The values of a flag go on over commas, up to the next flag.
func (f *launchFile) valueAfter(from, to int) string {
	code := f.code()
	if !f.charge(0) {
		return ""
	}
	ends := ",;"
	if code[from] == '-' {
		ends = ";|&"
	}
	rest := strings.TrimLeft(code[to:], `"']`)
	lineStart := strings.LastIndexByte(code[:from], '\n') + 1
	margin, depth, end := indentation(code[lineStart:]), 0, 0
	for ; end < len(rest); end++ {
		c := rest[end]
		if strings.IndexByte("([{", c) >= 0 {
			depth++
		} else if strings.IndexByte(")]}", c) >= 0 {
			depth--
		}
		isNextFlag := code[from] == '-' && strings.HasPrefix(strings.TrimLeft(rest[end:min(end+3, len(rest))], `"'`), "--")
		isOver := depth == 0 && (isNextFlag || strings.IndexByte(ends, c) >= 0 && !IsYAML(f.name))
		if depth < 0 || isOver || c == '\n' && !continues(rest[:end], rest[end+1:], margin, depth) {
			break
		}
		if c == '"' || c == '\'' {
			line, _, _ := strings.Cut(rest[end+1:min(end+longestString, len(rest))], "\n")
			end += strings.IndexByte(line, c) + 1
		}
	}
	f.charge(from - lineStart + end)
	return rest[:end]
}

// longestString is how far ahead the end of a string is sought, in bytes.
const longestString = 4096

// continues reports whether a value goes on after a line break.
func continues(value, next string, margin, depth int) bool {
	line, _, _ := strings.Cut(next, "\n")
	text := strings.TrimSpace(line)
	isOpen := depth > 0 || strings.HasSuffix(value, ",") || strings.HasSuffix(value, `\`) ||
		strings.HasPrefix(text, "- ")
	return text == "" || indentation(line) > margin || indentation(line) == margin && isOpen
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// squeezed leaves out what a formatter may change.
func squeezed(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\"',;\\", r) }), "")
}
