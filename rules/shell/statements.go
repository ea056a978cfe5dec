package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gatewalk/rules/pattern"
)

// reader walks a syntax tree and fills in a Line. It goes on past an obstacle, because deny and ask
// rules still apply to every command that can be made out.
type reader struct {
	*Line
	variables map[string]Word
	within    string          // What encloses the statement at hand, such as "a loop"; empty at the top.
	fed       bool            // The next command reads a pipe.
	joined    bool            // The next command follows && || or |.
	upstream  map[string]Word // The variables that were set before the last |.
	expanded  int             // The bytes that variables have put in so far.
	focus     pattern.Span    // What is being read, and so where an obstacle stands.
	resolved  bool            // The command at hand uses a variable.

	hasOtherObstacle bool // Something besides a here-document is an obstacle.
}

func (r *reader) raw(node syntax.Node) string { return r.between(node.Pos(), node.End()) }

func (r *reader) span(node syntax.Node) pattern.Span {
	end := min(int(node.End().Offset()), len(r.source))
	return pattern.Span{Start: min(int(node.Pos().Offset()), end), End: end}
}

// commandSpan returns where a simple command stands: with its redirections, but without a
// here-document's text or the operator that ends it.
func (r *reader) commandSpan(s *syntax.Stmt) pattern.Span {
	at := pattern.Span{Start: r.span(s).Start, End: r.span(s).Start}
	if s.Cmd != nil {
		at.End = r.span(s.Cmd).End
	}
	for _, redirect := range s.Redirs {
		at.End = max(at.End, r.span(redirect.Word).End)
	}
	return at
}

// enter moves the focus to a node, and returns the one before, for [reader.leave].
func (r *reader) enter(node syntax.Node) (outer pattern.Span) {
	outer, r.focus = r.focus, r.span(node)
	return outer
}

func (r *reader) leave(outer pattern.Span) { r.focus = outer }

func (r *reader) between(from, to syntax.Pos) string {
	end := min(int(to.Offset()), len(r.source))
	return r.source[min(int(from.Offset()), end):end]
}

// obstacle notes the first thing that the client cannot analyse.
func (r *reader) obstacle(clause string) {
	r.hasOtherObstacle = true
	if r.Obstacle == "" {
		r.Obstacle, r.ObstacleAt = clause, r.focus
	}
}

// opaque notes an obstacle that also hides the outline of the line.
func (r *reader) opaque(clause string) {
	r.obstacle(clause)
	r.outlineUnclear = true
}

func (r *reader) extraSyntax(what string) {
	if r.ExtraSyntax == "" {
		r.ExtraSyntax = what
	}
}

// operator notes that rules for the whole line see an operator with a space on each side.
func (r *reader) operator(at syntax.Pos, text string) {
	r.cuts = append(r.cuts, cut{int(at.Offset()), int(at.Offset()) + len(text), " " + text + " "})
}

func (r *reader) comments(comments []syntax.Comment) {
	for _, comment := range comments {
		r.extraSyntax("a comment")
		r.cuts = append(r.cuts, cut{from: r.span(&comment).Start, to: r.span(&comment).End})
	}
}

const (
	substitution = "a substitution"
	condition    = "an `if`"
)

// enclosed reads the inside of a construct. What is set there may not hold after it.
func (r *reader) enclosed(what string, read func()) {
	outer, variables := r.within, maps.Clone(r.variables)
	r.within = what
	if what == substitution {
		r.forms |= Substitution
	} else {
		r.forms |= Nesting
	}
	r.extraSyntax(what)
	read()
	r.within = outer
	r.forgetChanges(variables)
}

// forgetChanges drops the variables that differ from an earlier state.
func (r *reader) forgetChanges(earlier map[string]Word) {
	maps.DeleteFunc(r.variables, func(name string, value Word) bool {
		before, ok := earlier[name]
		return !ok || before != value
	})
}

func (r *reader) statements(list []*syntax.Stmt) {
	for i, s := range list {
		if int(s.Pos().Offset()) >= len(r.source) { // It only completes the line for the parser.
			return
		}
		if i == len(list)-1 && s.Semicolon.IsValid() && r.within == "" {
			r.extraSyntax("a final `;`")
		}
		r.statement(s)
		if s.Semicolon.IsValid() && !s.Background {
			r.operator(s.Semicolon, ";")
		} else if i < len(list)-1 {
			r.operator(s.End(), "")
		}
	}
}

// group reads the statements in parentheses, where the client takes neither ; nor &.
func (r *reader) group(what string, list []*syntax.Stmt) {
	if slices.ContainsFunc(list, func(s *syntax.Stmt) bool { return s.Semicolon.IsValid() }) {
		r.opaque("it has `;` or `&` inside " + what)
	}
	if len(list) > 0 {
		r.Subshells = append(r.Subshells, pattern.Span{Start: r.span(list[0]).Start, End: r.span(list[len(list)-1]).End})
	}
	r.enclosed(what, func() { r.statements(list) })
}

func (r *reader) statement(s *syntax.Stmt) {
	defer r.leave(r.enter(s))
	from := len(r.Commands)
	r.comments(s.Comments)
	for _, redirect := range s.Redirs {
		if redirect.Op != syntax.WordHdoc { // A here-document takes the rest of its first line with it.
			r.cuts = append(r.cuts, cut{from: r.span(redirect).Start, to: r.redirectEnd(redirect)})
		}
	}
	switch command := s.Cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.DeclClause:
		r.simple(s)
	case *syntax.TimeClause:
		r.timed(s, command)
	case *syntax.BinaryCmd:
		r.list(command)
	default:
		if r.within == "" {
			r.outermost(s)
		}
		r.redirectedCompound(s)
	}
	if s.Background {
		r.forms |= Background
		r.extraSyntax("`&`")
		if r.within != "" {
			r.opaque("it has `&` inside " + r.within)
		}
		if from < len(r.Commands) {
			r.Commands[len(r.Commands)-1].Background = true
		}
	}
}

// outermost notes a loop, a condition or a group that nothing encloses.
func (r *reader) outermost(s *syntax.Stmt) {
	r.Compounds = append(r.Compounds, r.raw(s.Cmd))
	switch at := r.span(s.Cmd); s.Cmd.(type) {
	case *syntax.Subshell, *syntax.Block:
		if !s.Negated {
			r.groups = append(r.groups, pattern.Span{Start: at.Start + 1, End: at.End - 1})
		}
	}
}

// redirectEnd returns where a redirection ends. The parser gives an empty here-document no text, and
// so no place to its closing marker, which is the next line.
func (r *reader) redirectEnd(node *syntax.Redirect) int {
	end := r.span(node).End
	if !isHereDocument(node) || node.Hdoc != nil {
		return end
	}
	lines := strings.SplitN(r.source[end:], "\n", 3)
	return end + len(strings.Join(lines[:min(2, len(lines))], "\n"))
}

// timed reads time as the client does: as the first word of a command, not as a keyword.
func (r *reader) timed(s *syntax.Stmt, clause *syntax.TimeClause) {
	if clause.Stmt == nil {
		r.Commands = append(r.Commands, roughCommands(r.raw(clause), r.span(clause).Start)...)
		return
	}
	r.extraSyntax("`time`")
	from := len(r.Commands)
	r.statement(clause.Stmt)
	lead := r.between(clause.Pos(), clause.Stmt.Pos())
	if _, ok := clause.Stmt.Cmd.(*syntax.TestClause); ok {
		r.opaque("it has a test in brackets after `time`")
	}
	if from == len(r.Commands) || r.Commands[from].starts == nil {
		return
	}
	c := &r.Commands[from]
	timed := roughCommands(lead, 0)[0]
	for _, assign := range c.Assigns {
		timed.Words = append(timed.Words, Word{
			Text: assign.Name + "=" + assign.Value.Text, Raw: assign.Name + "=" + assign.Value.Raw,
		})
	}
	for _, start := range c.starts {
		timed.starts = append(timed.starts, len(lead)+start)
	}
	c.At.Start = r.span(clause).Start
	c.Text, c.Assigns, c.Words, c.starts = lead+c.Text, nil, append(timed.Words, c.Words...), timed.starts
	if _, ok := clause.Stmt.Cmd.(*syntax.Subshell); ok || len(s.Redirs) > 0 {
		r.opaque("it has parentheses after `time`")
	}
}

func (r *reader) list(list *syntax.BinaryCmd) {
	r.statement(list.X)
	gap := r.between(list.OpPos, list.Y.Pos())
	r.operator(list.OpPos, list.Op.String())
	if list.Op == syntax.Pipe || list.Op == syntax.PipeAll {
		r.pipe(list, gap)
	}
	if list.Op != syntax.Pipe && strings.Contains(gap, "#") {
		r.Unparsed = true
		r.opaque("it has a comment after " + Quoted(list.Op.String()))
	}
	r.joined = true
	before := maps.Clone(r.variables)
	r.statement(list.Y)
	if list.Op == syntax.OrStmt {
		r.forgetChanges(before)
	}
}

// pipe notes a pipe. The client cuts the text at each one, wherever it stands, and checks the parts.
func (r *reader) pipe(list *syntax.BinaryCmd, gap string) {
	r.forms |= Pipe
	r.fed, r.upstream = true, maps.Clone(r.variables)
	if list.Op == syntax.PipeAll {
		r.extraSyntax("`|&`")
	}
	left := strings.TrimRight(r.source[:list.OpPos.Offset()], " \t")
	switch {
	case r.TornPipe != "":
	case r.within != "":
		r.TornPipe = "a `|` inside " + r.within
	case strings.HasSuffix(left, "\\\n"), strings.Contains(gap, "\\\n"):
		r.TornPipe = "a backslash that continues the line next to a `|`"
	}
}

func (r *reader) redirectedCompound(s *syntax.Stmt) {
	_, isTest := s.Cmd.(*syntax.TestClause)
	accepted, from := len(s.Redirs) > 0 && r.redirectsList(s) && (r.fed || isTest), len(r.Commands)
	r.compound(s.Cmd)
	for _, redirect := range s.Redirs {
		if accepted && from < len(r.Commands) && !isHereDocument(redirect) && redirect.Op != syntax.WordHdoc {
			r.fileRedirect(&r.Commands[from], redirect)
			continue
		}
		r.opaque("it redirects a whole loop, condition, test or group")
		writes := redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut || redirect.Op == syntax.RdrAll
		if from < len(r.Commands) && (writes || redirect.Op == syntax.RdrIn) {
			target := literal(r.raw(redirect.Word))
			target.Expands = redirect.Word.Lit() == ""
			r.Commands[from].Enclosing = append(r.Commands[from].Enclosing, Redirect{target, writes})
		}
	}
}

func (r *reader) compound(command syntax.Command) {
	r.fed, r.joined = false, false
	switch command := command.(type) {
	case *syntax.Subshell:
		if !r.Has(Subshell) {
			r.SubshellAt = r.span(command)
		}
		r.forms |= Subshell
		r.group("parentheses", command.Stmts)
	case *syntax.IfClause:
		r.outlineUnclear = true
		for branch := command; branch != nil; branch = branch.Else {
			r.enclosed(condition, func() { r.statements(branch.Cond); r.statements(branch.Then) })
		}
	case *syntax.WhileClause:
		r.outlineUnclear = true
		r.enclosed("a loop", func() { r.statements(command.Cond); r.statements(command.Do) })
	case *syntax.ForClause:
		r.outlineUnclear = true
		r.enclosed("a loop", func() { r.loopHead(command); r.statements(command.Do) })
	case *syntax.TestClause:
		r.outlineUnclear = true
		r.test(command)
	case *syntax.LetClause, *syntax.CoprocClause:
		r.Commands = append(r.Commands, roughCommands(r.raw(command), r.span(command).Start)...)
	case *syntax.Block:
		r.unsupported(command, "it has a group in braces")
	case *syntax.CaseClause:
		r.unsupported(command, "it has a `case` statement")
	case *syntax.FuncDecl:
		r.unsupported(command, "it defines a function")
	default:
		r.unsupported(command, "it has arithmetic in double parentheses")
	}
}

func (r *reader) unsupported(node syntax.Node, clause string) {
	r.opaque(clause)
	r.commandsIn(node)
}

// commandsIn gathers the commands inside something that the client does not analyse.
func (r *reader) commandsIn(node syntax.Node) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		s, ok := inner.(*syntax.Stmt)
		if ok {
			r.enclosed(substitution, func() { r.statement(s) })
		}
		return !ok
	})
}

func (r *reader) loopHead(loop *syntax.ForClause) {
	each, ok := loop.Loop.(*syntax.WordIter)
	if !ok || loop.Select {
		r.unsupported(loop.Loop, "it has a `select` or a C-style `for` loop")
		return
	}
	for _, item := range each.Items {
		if inner, ok := item.Parts[0].(*syntax.CmdSubst); ok && len(item.Parts) == 1 {
			r.group(substitution, inner.Stmts)
		} else {
			r.word(item, "")
		}
	}
	name := each.Name.Value
	if steersShell(name) || ambientVariables[name] {
		r.obstacle("it uses " + name + " as a loop variable")
	}
	r.sets = append(r.sets, name)
	delete(r.variables, name)
}

// test reads [[ … ]] as a command whose words are its operands and operators.
func (r *reader) test(clause *syntax.TestClause) {
	r.extraSyntax("a test in brackets")
	at := len(r.Commands)
	r.Commands = append(r.Commands, Command{})
	words := []Word{literal("[[")}
	var read func(syntax.TestExpr)
	read = func(expression syntax.TestExpr) {
		switch e := expression.(type) {
		case *syntax.Word:
			words = append(words, r.word(e, ""))
		case *syntax.UnaryTest:
			words = append(words, literal(e.Op.String()))
			read(e.X)
		case *syntax.BinaryTest:
			read(e.X)
			words = append(words, literal(e.Op.String()))
			read(e.Y)
		case *syntax.ParenTest:
			read(e.X)
		}
	}
	read(clause.X)
	r.Commands[at] = Command{
		Text: r.raw(clause), At: r.span(clause), Words: append(words, literal("]]")), Inner: len(r.Commands) - at - 1,
	}
}

func literal(text string) Word { return Word{Text: text, Raw: text} }
