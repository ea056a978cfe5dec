package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gatewalk/rules/pattern"
)

// maxExpansion is how many bytes the variables of one line may add up to. Without it, a=$a$a
// repeated would double the text each time.
const maxExpansion = 10 * MaxLength

var braceList = pattern.Regexp(`\{\S*(,|\.\.)\S*\}`)

// word evaluates an argument. previous is the word before it.
func (r *reader) word(node *syntax.Word, previous string) Word {
	defer r.leave(r.enter(node))
	word := r.value(node)
	if !strings.ContainsAny(word.Raw, "{$`") {
		return word
	}
	bareBrace := false
	for i, part := range node.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			bareBrace = bareBrace || strings.Contains(strings.ReplaceAll(part.Value, `\{`, ""), "{")
		case *syntax.DblQuoted:
			if body, ok := r.catBody(part); ok && !standsSafely(node.Parts[:i], i == len(node.Parts)-1, previous, body) {
				r.obstacle("a `$(cat <<…)` in it could leave an argument empty or make it a flag")
			}
		}
	}
	_, isLiteral := node.Parts[0].(*syntax.Lit)
	hasList := strings.Contains(word.Text, ",") || strings.Contains(word.Text, "..")
	switch {
	case hasList && (bareBrace || (isLiteral || len(node.Parts) > 1) && braceList().MatchString(word.Raw)):
		r.obstacle(Quoted(word.Raw) + " has braces and a comma or `..`, which it takes for brace expansion")
	case word.Expands && isNamedFlag(word.Text):
		r.obstacle("the flag " + Quoted(word.Raw) + " is not known until it runs")
	}
	return word
}

// standsSafely reports whether the client accepts "$(cat <<'EOF' … )" at this place in a word: as
// the value of a flag or a name=, or as several lines that do not look like a flag.
func standsSafely(before []syntax.WordPart, last bool, previous, body string) bool {
	several := strings.Contains(body, "\n")
	switch {
	case !last:
		return false
	case len(before) > 0:
		lead, ok := before[len(before)-1].(*syntax.Lit)
		return ok && several && strings.HasSuffix(lead.Value, "=")
	case isFlag(previous):
		return several || !isFlag(body)
	}
	return several && !isFlag(body)
}

// value evaluates a word as far as the client can.
func (r *reader) value(node *syntax.Word) Word {
	word := Word{Raw: r.raw(node)}
	for _, part := range node.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.Text += unescape(part.Value, "")
			hasClass := hasUnescaped(part.Value, "[") && strings.Contains(word.Raw, "]")
			word.Glob = word.Glob || hasUnescaped(part.Value, "*?") || hasClass
			if hasUnescaped(part.Value, "$") {
				r.obstacle("a word has an unquoted `$` that starts no variable (put it in single quotes)")
			}
		case *syntax.SglQuoted:
			if !part.Dollar {
				word.Text += part.Value
			} else {
				word.Text += r.raw(part)
				r.obstacle("it has escape codes in " + Quoted(r.raw(part)))
			}
		case *syntax.DblQuoted:
			r.quoted(&word, part)
		case *syntax.ParamExp:
			r.variable(&word, part, false)
		case *syntax.CmdSubst:
			r.obstacle("the output of " + Quoted(r.raw(part)) + " is not known until it runs")
			r.substitution(&word, part)
		case *syntax.ArithmExp:
			r.arithmetic(part)
			word.Text += "0"
		default:
			r.obstacle("it has " + Quoted(r.raw(part)) + ", a process substitution or an extended glob")
			r.commandsIn(part)
			word.Text += r.raw(part)
		}
	}
	return word
}

func hasUnescaped(text, chars string) bool {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if startsWithAny(text[i:], chars) {
			return true
		}
	}
	return false
}

// quoted appends text in double quotes. The client accepts unknown parts there only beside two or
// more known characters, so that the word cannot be just any path or flag.
func (r *reader) quoted(word *Word, node *syntax.DblQuoted) {
	if body, ok := r.catBody(node); ok {
		r.extraSyntax("a here-document")
		if strings.Contains(body, "\n") { // Rules see only a text of one line.
			body = "\n" + Unknown
		}
		word.Text, word.Expands = word.Text+cmp.Or(body, Unknown), true
		return
	}
	var inner Word
	for _, part := range node.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			inner.Text += unescape(part.Value, escapedInQuotes)
		case *syntax.ParamExp:
			r.variable(&inner, part, true)
		case *syntax.CmdSubst:
			if _, ok := r.hereBody(part); ok {
				r.obstacle("a `$(cat <<…)` shares its quotes with other text")
			}
			r.substitution(&inner, part)
		case *syntax.ArithmExp:
			r.arithmetic(part)
			inner.Text, inner.Expands = inner.Text+Unknown, true
		}
	}
	switch {
	case node.Dollar:
		r.obstacle("it has text to translate, " + Quoted(r.raw(node)))
	case inner.Expands && length(strings.ReplaceAll(inner.Text, Unknown, "")) < 2:
		r.obstacle("the value of " + Quoted(r.raw(node)) + " is not known until it runs")
	}
	word.Text, word.Expands = word.Text+inner.Text, word.Expands || inner.Expands
}

// catBody returns the text of "$(cat <<'EOF' … )", the usual way to pass a commit message.
func (r *reader) catBody(node *syntax.DblQuoted) (string, bool) {
	if len(node.Parts) != 1 {
		return "", false
	}
	inner, ok := node.Parts[0].(*syntax.CmdSubst)
	if !ok {
		return "", false
	}
	return r.hereBody(inner)
}

func (r *reader) hereBody(node *syntax.CmdSubst) (string, bool) {
	if len(node.Stmts) != 1 || len(node.Stmts[0].Redirs) != 1 {
		return "", false
	}
	call, ok := node.Stmts[0].Cmd.(*syntax.CallExpr)
	here := node.Stmts[0].Redirs[0]
	if !ok || r.raw(call) != "cat" || here.Op != syntax.Hdoc || !startsWithAny(r.raw(here.Word), `'"\`) {
		return "", false
	}
	if here.Hdoc == nil {
		return "", true
	}
	return strings.TrimRight(here.Hdoc.Lit(), "\n"), true
}

func (r *reader) substitution(word *Word, node *syntax.CmdSubst) {
	if len(node.Last) > 0 || slices.ContainsFunc(node.Stmts, func(s *syntax.Stmt) bool { return len(s.Comments) > 0 }) {
		r.obstacle("it has a comment inside a substitution")
	}
	if slices.ContainsFunc(node.Stmts, func(s *syntax.Stmt) bool { return s.Cmd == nil }) {
		r.obstacle("it reads a file with " + Quoted(r.raw(node)))
	}
	unquoted := slices.ContainsFunc(node.Stmts, func(s *syntax.Stmt) bool {
		return slices.ContainsFunc(s.Redirs, r.isUnquotedHereDocument)
	})
	subshell, unclear, fed := r.forms&Subshell, r.outlineUnclear || unquoted, r.fed
	r.group(substitution, node.Stmts)
	r.forms, r.outlineUnclear, r.fed = r.forms&^Subshell|subshell, unclear, fed
	word.Text, word.Expands = word.Text+Unknown, true
}

func (r *reader) arithmetic(node *syntax.ArithmExp) {
	r.extraSyntax("arithmetic")
	constant := !node.Bracket
	syntax.Walk(node, func(inner syntax.Node) bool {
		if operand, ok := inner.(*syntax.Word); ok && !startsWithAny(operand.Lit(), digits) {
			constant = false
		}
		return constant
	})
	if !constant {
		r.obstacle("the value of " + Quoted(r.raw(node)) + " is not known until it runs")
		r.commandsIn(node)
	}
}

func (r *reader) variable(word *Word, node *syntax.ParamExp, quoted bool) {
	defer r.leave(r.enter(node))
	r.extraSyntax("a variable")
	name := ""
	if node.Param != nil {
		name = node.Param.Value
	}
	value, known := r.variables[name]
	if _, cutOff := r.upstream[name]; cutOff && r.TornPipe == "" {
		r.TornPipe = "$" + name + " set before a `|` and used after it"
	}
	r.expanded += len(value.Text)
	switch {
	case r.expanded > maxExpansion:
		r.opaque("its variables expand to more text than gatewalk follows")
		value = Word{Text: r.raw(node)}
	case !node.Short:
		r.obstacle("it has a variable in braces, " + Quoted(r.raw(node)))
		r.commandsIn(node)
		value = Word{Text: r.raw(node)}
	case known && !value.Expands && (quoted || value.Text != "" && !strings.ContainsAny(value.Text, " \t\n*?[")):
		r.use(name)
	case !known && name == "HOME":
		value = Word{Text: r.home}
		r.resolved = true
	case quoted && known:
		r.resolved = true
	case quoted && ambientVariables[name]:
		value = Word{Text: Unknown, Expands: true}
		r.resolved = r.resolved || isNameStart(name[0])
		if name == "!" {
			r.use(name)
		}
	default:
		r.obstacle("the value of " + Quoted(r.raw(node)) + " is not known until it runs")
		value = Word{Text: r.raw(node)}
	}
	word.Text, word.Expands = word.Text+value.Text, word.Expands || value.Expands
}

func (r *reader) use(name string) {
	r.resolved = true
	if r.Uses == "" {
		r.Uses = name
	}
}

func isFlag(text string) bool { return strings.HasPrefix(text, "-") }

// isShortFlags tells -r and -rf from --force.
func isShortFlags(text string) bool { return isFlag(text) && !isFlag(text[1:]) }

func expands(w Word) bool { return w.Expands }

func isGlob(w Word) bool { return w.Glob }

// isNamedFlag tells --name from a rule of dashes or an arrow.
func isNamedFlag(text string) bool {
	name := strings.TrimPrefix(strings.TrimPrefix(text, "-"), "-")
	return isFlag(text) && name != "" && isNameStart(name[0])
}
