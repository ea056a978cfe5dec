package advice

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/advice/example"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

// longestRespelling is the length past which another spelling is no use to read.
const longestRespelling = 400

// otherSpellings returns the call with what the client trips over written out, meaning the same.
// It never looks for a way round a deny or ask rule.
func (f *fixer) otherSpellings() []Fix {
	line := strings.TrimSpace(f.d.Call.Argument)
	if f.d.Call.Tool != "Bash" || len(line) > longestRespelling || secret.Holds(line) ||
		slices.ContainsFunc(f.d.Matches, func(m gates.Match) bool { return m.Rule.Behavior != rules.AllowRule }) {
		return nil
	}
	if command, ok := strings.CutSuffix(line, " &"); ok && !strings.ContainsAny(command, ";\n#") {
		call := example.WithParam(example.Calls("Bash", command), "run_in_background", "true")[0]
		return []Fix{{Kind: Respell, Call: call, Summary: "leave out the `&` (the tool's run_in_background does the same)"}}
	}
	var fixes []Fix
	for range 3 { // One rewrite can lay another bare.
		next := simplified(f.p.Place(), line)
		if next == line || len(next) > longestRespelling {
			break
		}
		line = next
		fixes = append(fixes, Fix{Kind: Respell, Call: rules.Call{Tool: "Bash", Argument: line}, Summary: "write it as `" + line + "`"})
	}
	return fixes
}

// rewrite replaces a stretch of a line.
type rewrite struct {
	pattern.Span
	text string
}

type simplifier struct {
	place    rules.Place
	line     string
	moves    bool // The line changes folder, so the start folder may not be the current one.
	rewrites []rewrite
}

func simplified(place rules.Place, line string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return line
	}
	s := &simplifier{place: place, line: line, moves: strings.Contains(line, "cd ") || strings.Contains(line, "pushd")}
	if len(file.Stmts) == 1 {
		s.whole(file.Stmts[0])
	}
	if len(s.rewrites) == 0 {
		syntax.Walk(file, s.visit)
	}
	return s.rewritten()
}

func (s *simplifier) rewritten() string {
	slices.SortFunc(s.rewrites, func(a, b rewrite) int { return b.Start - a.Start })
	line, end := s.line, len(s.line)
	for _, r := range s.rewrites {
		if r.End <= end {
			line, end = line[:r.Start]+r.text+line[r.End:], r.Start
		}
	}
	return line
}

func spanOfNodes(first, last syntax.Node) pattern.Span {
	return pattern.Span{Start: int(first.Pos().Offset()), End: int(last.End().Offset())}
}

func (s *simplifier) source(first, last syntax.Node) string {
	span := spanOfNodes(first, last)
	return s.line[span.Start:min(span.End, len(s.line))]
}

func (s *simplifier) replace(first, last syntax.Node, text string) {
	s.rewrites = append(s.rewrites, rewrite{spanOfNodes(first, last), text})
}

// whole simplifies a line that is one statement: needless parentheses, a loop over a fixed list,
// a cd to where the client already is, or a cd for the sake of one git command.
func (s *simplifier) whole(stmt *syntax.Stmt) {
	if len(stmt.Redirs) > 0 || stmt.Background || stmt.Negated || strings.Contains(s.line, "<<") {
		return
	}
	switch command := stmt.Cmd.(type) {
	case *syntax.Subshell:
		if len(command.Stmts) > 0 && (!s.moves || len(command.Stmts) == 1 && s.gitElsewhere(command.Stmts[0]) != "") {
			s.replace(stmt, stmt, s.source(command.Stmts[0], command.Stmts[len(command.Stmts)-1]))
		}
	case *syntax.ForClause:
		if text := s.unrolled(command); text != "" {
			s.replace(stmt, stmt, text)
		}
	case *syntax.BinaryCmd:
		if first, rest, ok := strings.Cut(s.line, " && "); ok {
			if words := wordsOf(first); len(words) == 2 && words[0].text == "cd" && words[1].End == len(first) && s.isStart(words[1].text) {
				s.replace(stmt, stmt, rest)
				return
			}
		}
		if text := s.gitElsewhere(stmt); text != "" {
			s.replace(stmt, stmt, text)
		}
	}
}

// unrolled spells a loop of one command over plain words as a list of commands, or returns "".
func (s *simplifier) unrolled(loop *syntax.ForClause) string {
	over, ok := loop.Loop.(*syntax.WordIter)
	if !ok || loop.Select || len(loop.Do) != 1 || loop.Do[0].Background {
		return ""
	}
	body, ok := loop.Do[0].Cmd.(*syntax.CallExpr)
	if !ok || len(loop.Do[0].Redirs) > 0 || loop.Do[0].Negated {
		return ""
	}
	var commands []string
	for _, item := range over.Items {
		value := item.Lit()
		if value == "" || quoted(value) != value {
			return ""
		}
		inner := &simplifier{line: s.line}
		syntax.Walk(body, func(node syntax.Node) bool {
			if use, ok := node.(*syntax.ParamExp); ok && strings.Trim(s.source(use, use), "${}") == over.Name.Value {
				inner.replace(use, use, value)
			}
			return true
		})
		span, rewritten := spanOfNodes(body, body), inner.rewritten()
		commands = append(commands, rewritten[span.Start:span.End+len(rewritten)-len(s.line)])
	}
	return strings.Join(commands, "; ")
}

// gitElsewhere spells `cd dir && git …` with -C, or returns "".
func (s *simplifier) gitElsewhere(stmt *syntax.Stmt) string {
	both, ok := stmt.Cmd.(*syntax.BinaryCmd)
	if !ok || both.Op != syntax.AndStmt {
		return ""
	}
	cd, isCall := both.X.Cmd.(*syntax.CallExpr)
	first := both.Y
	for pipe, ok := first.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe && isFilter(s.source(pipe.Y, pipe.Y)); pipe, ok = first.Cmd.(*syntax.BinaryCmd) {
		first = pipe.X
	}
	git, isGit := first.Cmd.(*syntax.CallExpr)
	if !isCall || !isGit || len(cd.Args) != 2 || cd.Args[0].Lit() != "cd" || len(git.Assigns) > 0 || len(git.Args) < 2 || git.Args[0].Lit() != "git" {
		return ""
	}
	// Whatever else names a file would name another one without the cd.
	rest := s.source(git.Args[1], both.Y)
	if strings.ContainsAny(strings.NewReplacer("2>&1", "", "2>/dev/null", "").Replace(rest), "*?$`<>") || cd.Args[1].Lit() == "-" {
		return ""
	}
	return "git -C " + s.source(cd.Args[1], cd.Args[1]) + " " + rest
}

// isFilter reports whether a command only shortens what it is fed.
func isFilter(command string) bool {
	words := shell.Fields(command)
	return slices.Contains([]string{"head", "tail", "wc", "cat"}, words[0]) && !slices.ContainsFunc(words[1:], func(text string) bool { return !isFlag(text) && strings.Trim(text, digits) != "" })
}

func (s *simplifier) isStart(text string) bool {
	return !strings.ContainsAny(text, "$`*") && s.place.Abs(unquoted(text)) == s.place.Dir
}

func (s *simplifier) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.CallExpr:
		if args := node.Args; len(args) > 3 && !s.moves && args[0].Lit() == "git" && args[1].Lit() == "-C" && s.isStart(s.source(args[2], args[2])) {
			s.replace(args[0], args[2], "git")
		}
		for _, arg := range node.Args {
			if words := expandBraces(arg.Lit()); len(words) > 1 {
				s.replace(arg, arg, strings.Join(words, " "))
			}
		}
	case *syntax.Redirect:
		if node.Hdoc == nil && strings.HasPrefix(node.Word.Lit(), "~/") {
			s.writeOut(node.Word, s.place.Abs(node.Word.Lit()))
		}
	case *syntax.ParamExp, *syntax.CmdSubst:
		switch text := s.source(node, node); {
		case (text == "$HOME" || text == "${HOME}") && !strings.Contains(s.line, "HOME="):
			s.writeOut(node, s.place.Home)
		case (text == "$PWD" || text == "${PWD}" || text == "$(pwd)") && !s.moves:
			s.writeOut(node, s.place.Dir)
		}
	}
	return true
}

// writeOut puts a path in a node's place, if it needs no quotes.
func (s *simplifier) writeOut(node syntax.Node, absolute string) {
	if absolute != "" && quoted(absolute) == absolute {
		s.replace(node, node, absolute)
	}
}

// expandBraces expands the first {a,b} of an unquoted word, unless it is nested.
func expandBraces(text string) []string {
	before, rest, _ := strings.Cut(text, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed || strings.Contains(choices, "{") || strings.Contains(text, `\`) {
		return nil
	}
	words := strings.Split(choices, ",")
	for i, choice := range words {
		words[i] = before + choice + after
	}
	return words
}
