// Package shell reads a Bash line as the client does: the commands in it, the files that they
// name, and whatever keeps the client from analysing it. It knows nothing of rules.
package shell

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"mvdan.cc/sh/v3/syntax"

	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/readonly"
)

// MaxLength is the longest line that the client analyses, in characters.
const MaxLength = 10_000

// MaxDepth is the deepest that parentheses may nest. A line past either limit is not parsed, only
// cut at its operators.
const MaxDepth = 64

// maxPieces is how many commands are read from a line that is not parsed.
const maxPieces = 10_000

// Word is one word of a command. In its Text, [Unknown] stands for what only running it would tell.
type Word = readonly.Arg

// Unknown stands for the output of a substitution, or the value of a variable.
const Unknown = "…"

// Line is a shell line, taken apart. Its clauses are empty when they do not apply.
type Line struct {
	Text      string    // Without the space around it.
	Commands  []Command // Each is followed by those in its substitutions.
	Compounds []string  // The outermost loops, conditions and groups, as typed.

	Subshells []pattern.Span // Where the commands in parentheses or a substitution stand.

	// Obstacle is a clause that says why the client cannot analyse the line. Commands then holds
	// those that can still be made out.
	Obstacle string
	// ObstacleAt is where that obstacle stands, and SubshellAt the first commands in parentheses.
	ObstacleAt, SubshellAt pattern.Span
	// TornPipe is a clause that says why cutting the line at each | leaves broken parts.
	TornPipe string
	// ExtraSyntax names the first thing that makes it more than plain words joined by && || ; and |.
	ExtraSyntax string

	// Uses is the first variable that it sets to a known text and then uses.
	Uses string
	// Filled are the variables that read or printf -v sets.
	Filled []string
	// Syntax is its tree. It is nil if the line is past a limit, or Broken.
	Syntax *syntax.File
	// Broken is true if the parser finds a mistake, even one that the client overlooks.
	Broken bool
	// Unparsed is true if the obstacle is that the client's parser fails.
	Unparsed bool
	// Ambiguity is a clause that says why the client distrusts its own reading of the line.
	Ambiguity string

	forms          Form
	outlineUnclear bool     // Not even its outline is clear: a list of named commands.
	sets           []string // The variables that it sets for the rest of the line.
	exports        []string // Those of them that it exports.
	source         string
	home           string
	cuts           []cut
	groups         []pattern.Span                 // The insides of the outermost ( ) and { } that no ! leads.
	assignments    func() map[string][]assignment // Set with Syntax.
}

// Source returns the text that was parsed, with the space around it.
func (l *Line) Source() string { return l.source }

// Find returns where a word of a command stands, or else where the command does.
func (l *Line) Find(c *Command, word Word) pattern.Span {
	text := l.source[c.At.Start:c.At.End]
	for from := 0; word.Raw != ""; from++ {
		i := strings.Index(text[from:], word.Raw)
		if i < 0 {
			break
		}
		from += i
		end := from + len(word.Raw)
		startsWord := from == 0 || startsWithAny(text[from-1:], " \t\n<>=&|")
		endsWord := end == len(text) || startsWithAny(text[end:], " \t\n<>")
		if startsWord && endsWord {
			return pattern.Span{Start: c.At.Start + from, End: c.At.Start + end}
		}
	}
	return c.At
}

// cut is a stretch of the source that rules for a whole line do not see as typed.
type cut struct {
	from, to    int
	replacement string
}

// Form is a set of ways in which commands are put together.
type Form uint8

// The forms that matter to the client.
const (
	Pipe         Form = 1 << iota // | or |&
	Background                    // &
	Subshell                      // Parentheses, outside any substitution.
	Nesting                       // A loop, a condition or a group.
	Substitution                  // $(…) or backticks.
)

// Has reports whether the line uses any of the forms.
func (l *Line) Has(forms Form) bool { return l.forms&forms != 0 }

// Command is a simple command.
type Command struct {
	Text      string       // What rules are matched against: as typed, without the redirections after it.
	At        pattern.Span // Where it stands, with its redirections.
	Assigns   []Assign
	Words     []Word
	Redirects []Redirect
	Enclosing []Redirect // Those of a loop or a group that it starts, which the client does not check.

	Inner      int  // How many of the commands after it stand in its substitutions.
	Fed        bool // A pipe or a here-document feeds it.
	Background bool

	starts []int // Where each assignment and word starts in Text; nil if a redirection leads.
	known  *findings
}

// findings are what every decision asks about a command. They are worked out once, for a line that is parsed.
type findings struct {
	spellings  []string
	files      []File
	scripted   []Command
	objection  string
	isReadOnly bool
	forgetful  bool // In its line, the client's check on removals knows no variable's value.
	hindrance  string
}

func (l *Line) study() {
	all := make([]findings, len(l.Commands))
	for i := range all {
		c, f := &l.Commands[i], &all[i]
		f.spellings, f.files, f.objection = slices.Clip(c.Spellings()), slices.Clip(c.Files()), c.Objection()
		f.scripted = slices.Clip(scripted(c.Words, l.home))
		f.isReadOnly, f.hindrance = c.readOnly()
		f.forgetful = l.Obstacle != "" || l.Has(Subshell)
		c.known = f
	}
}

// Assign is a variable set for one command.
type Assign struct {
	Name  string
	Value Word
}

// Redirect is a redirection to or from a file.
type Redirect struct {
	Target Word
	Writes bool
}

// recent holds the latest lines, by their length. One answer decides a line many times over: in
// each mode, and under each fix.
var recent [64]atomic.Pointer[Line]

// Parse takes a line apart. It never fails: half-typed input is a line with an obstacle. home is
// the value of $HOME, the only variable that the client knows beforehand. Callers share the result,
// and must not change it.
func Parse(text, home string) *Line {
	slot := &recent[min(len(text), MaxLength)%len(recent)] // Huge lines share one, so as not to fill the memory.
	line := slot.Load()
	if line == nil || line.source != text || line.home != home {
		line = read(text, home)
		slot.Store(line)
	}
	return line
}

func read(text, home string) *Line {
	line := &Line{
		Text: strings.TrimSpace(text), outlineUnclear: true, source: text, home: home,
		ObstacleAt: pattern.Span{Start: 0, End: len(text)},
	}
	if line.Obstacle = pastLimit(text); line.Obstacle != "" {
		line.Commands = roughCommands(text, 0)
		return line
	}
	file, err := parse(text)
	if line.Broken = err != nil; line.Broken {
		file = parseMended(text, err)
	} else {
		line.Syntax, line.assignments = file, sync.OnceValue(line.findAssignments)
	}
	if file == nil {
		message := syntaxError(err)
		line.Obstacle, line.Unparsed = "it is not complete, valid Bash ("+message+")", true
		leftOpen := strings.Contains(message, "EOF") && (strings.Contains(message, "$(") || strings.Contains(message, "${"))
		switch {
		case leftOpen, strings.HasSuffix(line.Text, "${"):
			line.Ambiguity = "a `$(` or `${` is never closed"
		case strings.Contains(message, "(("):
			line.Ambiguity = doubledParenthesis
		}
		line.Commands = roughCommands(text, 0)
		return line
	}
	line.Obstacle, line.ObstacleAt = suspectText(text)
	line.outlineUnclear = line.Obstacle != ""
	line.ExtraSyntax = extraSyntaxIn(text)
	r := reader{Line: line}
	r.statements(file.Stmts)
	r.comments(file.Last)
	// The sandbox follows here-documents or unknown words, never both, and takes a << even in quotes for the first.
	assigns := len(line.sets) > 0 || slices.ContainsFunc(line.Commands, func(c Command) bool { return len(c.Assigns) > 0 })
	if (r.hasOtherObstacle || assigns) && strings.Contains(strings.ReplaceAll(text, "<<<", ""), "<<") {
		line.outlineUnclear = true
	}
	if strings.Contains(text, "))") {
		syntax.Walk(file, r.findDoubledParenthesis)
	}
	slices.SortStableFunc(line.cuts, func(a, b cut) int { return a.from - b.from })
	line.study()
	return line
}

const doubledParenthesis = "two parentheses in a row could be arithmetic (put a space between them)"

// findDoubledParenthesis notes a $(…) that closes together with parentheses inside it.
func (r *reader) findDoubledParenthesis(node syntax.Node) bool {
	outer, ok := node.(*syntax.CmdSubst)
	if !ok || outer.Backquotes || len(outer.Stmts) == 0 {
		return true
	}
	last := outer.Stmts[len(outer.Stmts)-1]
	for list, ok := last.Cmd.(*syntax.BinaryCmd); ok; list, ok = last.Cmd.(*syntax.BinaryCmd) {
		last = list.Y
	}
	if inner, ok := last.Cmd.(*syntax.Subshell); ok && inner.End().Offset() == outer.Right.Offset() {
		r.focus, r.Ambiguity = r.span(outer), doubledParenthesis
		r.opaque(doubledParenthesis)
	}
	return true
}

// pastLimit is a clause that names the limit that a line exceeds, or "".
func pastLimit(text string) string {
	if len(text) > MaxLength && length(text) > MaxLength {
		return "it is longer than " + strconv.Itoa(MaxLength) + " characters"
	}
	depth := 0
	for _, c := range []byte(text) {
		switch c {
		case '(':
			if depth++; depth > MaxDepth {
				return "its parentheses nest more than " + strconv.Itoa(MaxDepth) + " deep, which is gatewalk's own limit"
			}
		case ')':
			depth = max(depth-1, 0)
		}
	}
	return ""
}

func parse(text string) (*syntax.File, error) {
	return syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
}

// parseMended forgives what the client's parser forgives, or returns nil.
func parseMended(text string, mistake error) *syntax.File {
	for _, mended := range mendings(text, syntaxError(mistake)) {
		if file, err := parse(mended); err == nil {
			return file
		}
	}
	return nil
}

var negationInPipe = pattern.Regexp(`\|\s*!\s`)

// mendings lists texts to try in place of one with a mistake that the client overlooks: a single
// quote, a here-document, an if or a while that is left open, a final | or ;;, and a ! after a pipe.
// Each keeps the offsets of the original.
func mendings(text, message string) []string {
	marker, inHereDocument := strings.CutPrefix(message, "unclosed here-document ")
	trimmed := strings.TrimSpace(text)
	endsInList := strings.HasSuffix(trimmed, "&&") || strings.HasSuffix(trimmed, "||")
	switch {
	case inHereDocument:
		return []string{text + "\n" + strings.Trim(marker, "`\"")}
	case strings.HasSuffix(message, "closing quote `'`"):
		return []string{text + "'"}
	case strings.HasSuffix(trimmed, ";;"), strings.HasSuffix(trimmed, "|") && !strings.HasSuffix(trimmed, "||"):
		return []string{strings.TrimRight(text, ";| \t\n")}
	case strings.HasPrefix(message, "`!`"):
		return []string{negationInPipe().ReplaceAllStringFunc(text, func(match string) string {
			return strings.Replace(match, "!", " ", 1)
		})}
	case strings.Contains(message, " must ") && !strings.Contains(text, "for ") && !endsInList:
		return []string{text + "\n:\nfi", text + "\n:\nthen :\nfi", text + "\n:\ndone", text + "\n:\ndo :\ndone"}
	}
	return nil
}

// Bare returns the line as rules with a * see it: without redirections and comments, and with a
// space on each side of an operator.
func (l *Line) Bare() string { return strings.TrimSpace(strings.Join(l.stretches(), " | ")) }

// Stages returns the stretches of that text between its pipes, each of which the client also checks
// as a line of its own.
func (l *Line) Stages() []string {
	stages := l.stretches()
	for i, stage := range stages {
		stages[i] = strings.TrimSpace(stage)
	}
	return stages
}

func (l *Line) stretches() []string {
	var stretches []string
	var bare strings.Builder
	at := 0
	for _, c := range l.cuts {
		if c.from < at || c.to > len(l.source) {
			continue
		}
		bare.WriteString(strings.TrimRight(l.source[at:c.from], " \t"))
		if at = c.to; c.replacement == "" && strings.HasPrefix(l.source[at:], "\n") {
			c.replacement = " "
		}
		if c.replacement != "" {
			at = len(l.source) - len(strings.TrimLeft(l.source[at:], " \t\n"))
		}
		if c.replacement == " | " {
			stretches = append(stretches, bare.String())
			bare.Reset()
		} else {
			bare.WriteString(c.replacement)
		}
	}
	return append(stretches, bare.String()+l.source[at:])
}

// syntaxError drops the position from the parser's message.
func syntaxError(err error) string {
	_, message, _ := strings.Cut(err.Error(), ": ")
	return message
}

// length counts characters as the client does, in UTF-16 units.
func length(text string) int {
	n := 0
	for _, r := range text {
		n += 1 + min(int(r>>16), 1)
	}
	return n
}

// Name returns the command's first word, or "".
func (c *Command) Name() string { return first(c.Words) }

func first(words []Word) string {
	if len(words) == 0 {
		return ""
	}
	return words[0].Text
}

// Quoted sets a stretch of a line in backticks for a sentence, cut to its first line and a
// readable length. It cuts at a space, so that a credential stays whole and can be masked.
func Quoted(text string) string {
	const limit = 60
	short, _, cut := strings.Cut(text, "\n")
	if len(short) > limit {
		if i := strings.IndexByte(short[limit:], ' '); i >= 0 {
			short, cut = short[:limit+i], true
		}
	}
	if cut {
		short += " …"
	}
	return "`" + short + "`"
}
