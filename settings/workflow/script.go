package workflow

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

// maxScriptDepth bounds how deeply brackets may nest in a script, which the parser follows by recursion.
const maxScriptDepth = 1000

var claudeLine = pattern.Regexp(`\bclaude[ \t]+["'$-]`)

// script is a shell script while it is searched for claude lines. It is read from top to bottom,
// and nothing in it is run.
type script struct {
	file      *launchFile
	step      *step // Nil outside a workflow.
	text      placed
	variables map[string][]placed // An array has several values.
	exported  map[string]bool
	folders   []placed                      // Where each cd has led.
	branchEnd uint                          // Where the statements end that may not run, or 0 outside any.
	piped     map[*syntax.Stmt]*syntax.Stmt // What writes to a statement's input.
	functions []*syntax.Stmt
}

// readScript adds the launches of a script, which starts in a working directory unless that is empty.
func (f *launchFile) readScript(text placed, st *step, dir placed) error {
	tree, err := parseScript(text.parsable())
	s := &script{
		file: f, step: st, text: text, folders: []placed{dir},
		variables: map[string][]placed{}, exported: map[string]bool{}, piped: map[*syntax.Stmt]*syntax.Stmt{},
	}
	if err != nil {
		return s.unreadable(err)
	}
	s.read(tree.Stmts...)
	for i := 0; i < len(s.functions); i++ { // Last, as they run once the variables below them are set.
		s.readSubshell(s.functions[i])
	}
	return nil
}

func parseScript(text string) (*syntax.File, error) {
	depth := 0
	for i := range len(text) {
		if depth = max(depth+strings.Count(text[i:i+1], "(")-strings.Count(text[i:i+1], ")"), 0); depth > maxScriptDepth {
			return nil, errors.New("its parentheses nest too deeply")
		}
	}
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// unreadable words the parser's error. It returns nil if nothing in the script looks like a claude line.
func (s *script) unreadable(err error) error {
	if !claudeLine().MatchString(s.text.parsable()) {
		return nil
	}
	at, message := uint(0), err.Error()
	if broken, ok := errors.AsType[syntax.ParseError](err); ok {
		at, message = broken.Pos.Offset(), broken.Text
	}
	return fmt.Errorf("%s: it cannot be read as a Bash script: %s", s.file.where(s.offset(at)), message)
}

// offset turns a place in the script into one in its file.
func (s *script) offset(at uint) int { return s.text[min(int(at), len(s.text)-1):].at() }

func (s *script) read(stmts ...*syntax.Stmt) {
	for _, stmt := range stmts {
		syntax.Walk(stmt, s.visit)
	}
}

// readBranch reads statements that may not run.
func (s *script) readBranch(stmts ...*syntax.Stmt) {
	if outer := s.branchEnd; len(stmts) > 0 {
		s.branchEnd = stmts[len(stmts)-1].End().Offset()
		s.read(stmts...)
		s.branchEnd = outer
	}
}

// readSubshell reads a branch whose cd does not last.
func (s *script) readSubshell(stmts ...*syntax.Stmt) {
	outer := s.folders
	s.readBranch(stmts...)
	s.folders = outer
}

// visit reports whether it leaves a node's children to the walk.
func (s *script) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		if call, ok := node.Cmd.(*syntax.CallExpr); ok && s.file.charge(0) {
			s.command(node, call)
		}
		return true
	case *syntax.DeclClause:
		for _, assign := range node.Args {
			if s.assign(assign); assign.Name != nil && node.Variant.Value == "export" {
				s.exported[assign.Name.Value] = true
			}
		}
		return true
	case *syntax.WordIter:
		s.variables[node.Name.Value] = []placed{unknownValue("$"+node.Name.Value, s.offset(node.Pos().Offset()))}
		return true
	case *syntax.FuncDecl:
		s.functions = append(s.functions, node.Body)
	case *syntax.IfClause:
		s.read(node.Cond...)
		if s.readBranch(node.Then...); node.Else != nil {
			s.visit(node.Else)
		}
	case *syntax.CaseItem:
		s.readBranch(node.Stmts...)
	case *syntax.WhileClause:
		s.readBranch(slices.Concat(node.Cond, node.Do)...)
	case *syntax.ForClause:
		syntax.Walk(node.Loop, s.visit)
		s.readBranch(node.Do...)
	case *syntax.Subshell:
		s.readSubshell(node.Stmts...)
	case *syntax.CmdSubst:
		s.readSubshell(node.Stmts...)
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe {
			s.piped[node.Y] = node.X
			return true
		}
		s.read(node.X)
		s.readBranch(node.Y)
	default:
		return true
	}
	return false
}

// variable returns what the script has assigned to a name, or else what it has inherited.
func (s *script) variable(name string) (values []placed, known bool) {
	if values, known = s.variables[name]; known {
		return values, true
	}
	if s.step != nil {
		if value, isSet := s.step.getenv(name); isSet {
			return []placed{value}, true
		}
	}
	if home := s.file.machine.Place.Home; name == "HOME" && home != "" {
		return []placed{fixed(home, 0)}, true
	}
	return nil, false
}

func (s *script) assign(assign *syntax.Assign) {
	if assign.Name == nil || assign.Naked || assign.Index != nil {
		return
	}
	name, values := assign.Name.Value, []placed{s.joined(assign.Value)}
	if assign.Array != nil {
		values = nil
		for _, element := range assign.Array.Elems {
			values = append(values, s.fields(element.Value)...)
		}
	}
	before, _ := s.variable(name)
	if s.branchEnd > 0 {
		if len(values) == 1 && values[0].startsUnknown() && len(before) > 0 && !assign.Append {
			values = slices.Clone(before) // An option overrides a default, which is the better guess.
		}
		for i, value := range values {
			values[i] = value.guessed("$"+name, s.offset(assign.Pos().Offset()), s.offset(s.branchEnd-1))
		}
	}
	switch {
	case assign.Append && assign.Array != nil:
		values = append(before, values...)
	case assign.Append && len(before) > 0:
		values[0] = slices.Concat(before[0], values[0])
		s.file.charge(len(values[0]))
	}
	s.variables[name] = values
}

func (s *script) command(stmt *syntax.Stmt, call *syntax.CallExpr) {
	var words []placed
	for _, word := range call.Args {
		words = append(words, s.fields(word)...)
	}
	texts := parsableWords(words)
	switch program := clientAt(texts); {
	case len(words) == 0:
		for _, assign := range call.Assigns {
			s.assign(assign)
		}
	case len(words) > 1 && (texts[0] == "cd" || texts[0] == "pushd"):
		s.folders = append(s.folders, words[len(words)-1])
	case program >= 0 && startsSession(texts[program+1:]):
		s.addLaunch(stmt, call, words[:program], words[program+1:])
	}
}

// addLaunch adds a claude line, given the words before and after the client's name.
func (s *script) addLaunch(stmt *syntax.Stmt, call *syntax.CallExpr, wrappers, args []placed) {
	first := s.offset(call.Pos().Offset())
	launch := s.file.addLaunch(s.step, first, first, s.offset(call.End().Offset()-1))
	launch.Summary, launch.holder, launch.args = "a claude line", "the claude line", args
	launch.prompt, launch.piped = s.input(stmt)
	launch.mayBeFlags = s.splitting(call.Args)
	for _, dir := range s.folders {
		launch.changeDir(dir)
	}
	for _, name := range slices.Sorted(maps.Keys(s.exported)) {
		if values, _ := s.variable(name); len(values) == 1 {
			launch.setenv(name, values[0])
		}
	}
	for _, assign := range call.Assigns {
		launch.setenv(assign.Name.Value, s.joined(assign.Value))
	}
	for _, word := range wrappers { // As after env.
		if name, _, ok := strings.Cut(word.parsable(), "="); ok {
			launch.setenv(name, word[len(name)+1:])
		}
	}
}

// input returns what a command reads, as far as that is written out, and whether it reads no terminal.
func (s *script) input(stmt *syntax.Stmt) (text placed, redirected bool) {
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.WordHdoc:
			return s.joined(redirect.Word), true
		case syntax.Hdoc, syntax.DashHdoc:
			return s.joined(redirect.Hdoc), true
		default:
			redirected = redirected || redirect.Op == syntax.RdrIn
		}
	}
	writer := s.piped[stmt]
	if writer == nil {
		return nil, redirected
	}
	if call, ok := writer.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == "echo" {
		return s.joined(call.Args[1]), true
	}
	return nil, true
}

// clientAt returns the index of the word that names the client, behind any wrappers, or -1.
func clientAt(texts []string) int {
	at := slices.IndexFunc(texts, func(text string) bool {
		return path.Base(text) == "claude" || strings.HasPrefix(text+"@", "@anthropic-ai/claude-code@")
	})
	if at <= 0 {
		return at
	}
	command := shell.Command{Words: make([]shell.Word, len(texts))}
	for i, text := range texts {
		command.Words[i] = shell.Word{Text: text, Raw: text}
	}
	program := len(texts) - len(command.Program())
	runners := []string{"exec", "sudo", "xargs", "npx", "bunx", "pnpx"}
	takeItAsOperand := []string{"npm", "-u", "ln", "rm", "mv", "cp", "chmod", "chown"}
	isBehindRunner := program < at && (slices.Contains(runners, texts[program]) || texts[at-1] == "dlx")
	if program == at || isBehindRunner && !slices.Contains(takeItAsOperand, texts[program+1]) {
		return at
	}
	return -1
}

// startsSession tells a run from the client's other commands.
func startsSession(args []string) bool {
	others := []string{
		"-v", "--version", "-h", "--help", "agents", "auth", "auto-mode", "config", "doctor", "install", "mcp",
		"migrate-installer", "plugin", "plugins", "setup-token", "update", "upgrade",
	}
	return len(args) == 0 || !slices.Contains(others, args[0])
}
