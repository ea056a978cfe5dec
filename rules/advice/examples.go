package advice

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

const (
	mostExamples = 4
	filler       = "example" // What a * stands for where nothing more typical is known.
	// longestPath is the longest path, host or name that gets examples, in bytes. No system opens a
	// longer one, and trying it against its own pattern takes quadratic time.
	longestPath = 4096
)

// Examples returns a few calls that a rule matches, the most typical first. Each is verified, so
// a rule that can never match has none.
func Examples(p *rules.Policy, rule *rules.Rule) []rules.Call { return examples(p, rule, mostExamples) }

// Example returns the first of [Examples].
func Example(p *rules.Policy, rule *rules.Rule) (rules.Call, bool) {
	if calls := examples(p, rule, 1); len(calls) > 0 {
		return calls[0], true
	}
	return rules.Call{}, false
}

func examples(p *rules.Policy, rule *rules.Rule, most int) []rules.Call {
	if Flaw(rule) != "" {
		return nil
	}
	return keep(Guesses(p, rule), most, isolate(p, rule).matches)
}

// Guesses returns the calls that a rule seems to be about, unverified. For a rule that can never
// match, they are what its author probably meant.
func Guesses(p *rules.Policy, rule *rules.Rule) []rules.Call {
	if name, value := rule.Param(); name != "" {
		return withParam(toolCalls(p, rule.Tool), name, strings.ReplaceAll(value, "*", filler))
	}
	switch {
	case rule.Specifier == "" || rules.IsMCP(rule.Tool):
		return toolCalls(p, rule.Tool)
	case isShell(rule.Tool):
		return callsOf(rule.Tool, commandsLike(rule.Specifier)...)
	case len(rule.Specifier) > longestPath:
		return nil
	case pathTool(rule.Tool) != "":
		return callsOf(rule.Tool, pathsLike(p, rule)...)
	case rule.Tool == "WebFetch":
		return callsOf(rule.Tool, "https://"+strings.ReplaceAll(hostIn(rule.Specifier), "*", filler)+"/")
	}
	name := strings.TrimSuffix(strings.TrimSuffix(rule.Specifier, ":*"), " *")
	return callsOf(rule.Tool, name)
}

func callsOf(tool string, arguments ...string) []rules.Call {
	calls := make([]rules.Call, len(arguments))
	for i, argument := range arguments {
		calls[i] = rules.Call{Tool: tool, Argument: argument}
	}
	return calls
}

// toolCalls returns calls to the tools that a name or a pattern of names stands for.
func toolCalls(p *rules.Policy, pattern string) []rules.Call {
	if server, tool := rules.SplitMCP(pattern); server != "" {
		return mcpCalls(p, server, tool)
	}
	if !strings.Contains(pattern, "*") {
		return callsOf(pattern, usualArguments(pattern)...)
	}
	var calls []rules.Call
	for _, name := range slices.Concat([]string{"Bash", "Edit", "WebFetch"}, rules.KnownTools()) {
		if matched, _ := path.Match(pattern, name); matched { // A malformed pattern has no examples.
			calls = append(calls, rules.Call{Tool: name, Argument: usualArguments(name)[0]})
		}
	}
	return calls
}

func mcpCalls(p *rules.Policy, server, tool string) []rules.Call {
	suffix := "__" + strings.ReplaceAll(cmp.Or(tool, "*"), "*", filler)
	var calls []rules.Call
	if strings.Contains(server, "*") {
		for _, known := range p.Servers() {
			calls = append(calls, rules.Call{Tool: rules.ServerPrefix(known.Name) + suffix})
		}
	}
	return append(calls, rules.Call{Tool: "mcp__" + strings.ReplaceAll(server, "*", filler) + suffix})
}

// withParam adds an input to each call.
func withParam(calls []rules.Call, name, value string) []rules.Call {
	literal := json.RawMessage(value)
	if !json.Valid(literal) || strings.ContainsAny(value, `"[{`) {
		literal, _ = json.Marshal(value) // A string always encodes.
	}
	for i, call := range calls {
		input := map[string]json.RawMessage{}
		_ = json.Unmarshal([]byte(call.JSON()), &input) // Call.JSON gives an object.
		input[name] = literal
		text, _ := json.Marshal(input)
		calls[i] = rules.NewCall(call.Tool, string(text))
	}
	return calls
}

// Starred spells a command pattern's :* ending as " *", which means the same.
func Starred(specifier string) string {
	if prefix, ok := strings.CutSuffix(specifier, ":*"); ok {
		return prefix + " *"
	}
	return specifier
}

func commandHead(specifier string) string {
	head, _ := Head(specifier)
	return head
}

// Head returns the text that every command which a pattern matches starts with, and whether that
// is all of it.
func Head(specifier string) (text string, exact bool) {
	text, _, wild := strings.Cut(Starred(specifier), "*")
	return strings.TrimSpace(text), !wild
}

// commandsLike returns commands for a pattern: usual ones that fit it, then made-up ones.
func commandsLike(specifier string) []string {
	written := Starred(specifier)
	if !strings.Contains(written, "*") {
		return []string{written}
	}
	var commands []string
	if prefix, ok := strings.CutSuffix(specifier, ":*"); ok && strings.Contains(prefix, "*") {
		commands = append(commands, fill(strings.Split(written, "*")), prefix) // What it seems to mean, and what it does.
	}
	literals := pattern.SplitAtStars(written)
	for _, command := range usualCommands {
		if strings.HasPrefix(command, literals[0]) && len(commands) < mostExamples-1 && holdsAll(command, literals[1:]) {
			commands = append(commands, command)
		}
	}
	if len(commands) == 0 {
		commands = append(commands, fill(literals))
	}
	if bare, ok := strings.CutSuffix(written, "*"); ok && strings.TrimSpace(bare) != "" {
		commands = append(commands, strings.TrimSpace(fill(pattern.SplitAtStars(bare))))
	}
	if strings.Contains(written, `\*`) { // With no other star, it is no pattern at all.
		commands = append(commands, strings.TrimSuffix(specifier, ":*"))
	}
	return append(commands, fill(literals))
}

func holdsAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

// fill joins a pattern's literals, and keeps the words of the pattern whole where it can.
func fill(literals []string) string {
	text := []byte(literals[0])
	for i, literal := range literals[1:] {
		if len(text) > 0 && isWordByte(text[len(text)-1]) {
			text = append(text, ' ')
		}
		standsAlone := i > 0 || len(text) == 0 || text[len(text)-1] == ' '
		text = append(text, filler...)
		if literal != "" && (isWordByte(literal[0]) || literal[0] == '-') && standsAlone {
			text = append(text, ' ')
		}
		text = append(text, literal...)
	}
	return string(text)
}

// hostIn returns the host that the specifier of a WebFetch rule names, or was meant to.
func hostIn(specifier string) string {
	host := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(specifier, "domain:"), "url:"))
	if _, rest, ok := strings.Cut(host, "://"); ok {
		host = rest
	}
	host, _, _ = strings.Cut(host, "/")
	if address, _, ok := strings.Cut(host, "]"); ok && host[0] == '[' { // An IPv6 address has colons.
		return strings.ToLower(address) + "]"
	}
	host, _, _ = strings.Cut(host, ":")
	return strings.ToLower(host)
}

// pathsLike returns paths for a path rule: a plain one, then ones further down.
func pathsLike(p *rules.Policy, rule *rules.Rule) []string {
	anchor, pattern := splitPath(p, rule)
	if strings.HasSuffix(pattern, "/") || path.Base(pattern) == "**" {
		pattern = path.Join(pattern, "*")
	}
	plain := fillPath(strings.ReplaceAll(pattern, "**/", ""))
	paths := []string{plain, fillPath(strings.ReplaceAll(pattern, "**/", "sub/")), "sub/" + plain}
	if name := path.Base(pattern); !strings.ContainsAny(name, ".*") {
		paths = append(paths, plain+"/"+filler+".txt")
	} else if strings.Contains(name, "*") && name != "*" { // In the plain path, a star beside a word stands for nothing.
		paths = append(paths, path.Join(path.Dir(plain), fillPath(strings.ReplaceAll(name, "*", "."+filler))))
	}
	for i, relative := range paths {
		paths[i] = p.Place().Short(path.Join(anchor, relative))
	}
	for _, dir := range otherAnchors(p, rule) {
		paths = append(paths, p.Place().Short(path.Join(dir, plain)))
	}
	return paths
}

// fillPath makes a path out of a pattern.
func fillPath(pattern string) string {
	var name strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c, rest := pattern[i], pattern[i+1:]; {
		case c == '\\' && rest != "":
			i++
			name.WriteByte(pattern[i])
		case c == '*' && strings.HasPrefix(rest, "*"):
		case c == '*' && rest == "" && (name.Len() == 0 || strings.HasSuffix(name.String(), "/")):
			name.WriteString(filler + ".txt")
		case c == '*' && i > 0 && isWordByte(pattern[i-1]):
		case c == '*' && (rest == "" || !isWordByte(rest[0])):
			name.WriteString(filler)
		case c == '*':
		case c == '?':
			name.WriteByte('x')
		case c == '[' && strings.Index(rest, "]") > 0:
			name.WriteByte(rest[0]) // Even ! or ^, since the client has no negated classes.
			i += strings.Index(rest, "]") + 1
		default:
			name.WriteByte(c)
		}
	}
	return name.String()
}
