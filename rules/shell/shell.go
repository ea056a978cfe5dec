// Package shell reads a Bash line as the client does: the commands in it, the files that they
// name, and whatever keeps the client from analysing it. It knows nothing of rules.
package shell

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"gatewalk/rules/shell/readonly"
)

// MaxLength is the longest line that the client analyses, in characters. It also bounds the
// parser's nesting: a longer line is only cut at its operators.
const MaxLength = 10_000

// maxPieces is how many commands are read from a line that is not parsed.
const maxPieces = 10_000

// Word is one word of a command. In its Text, [Unknown] stands for what only running it would tell.
type Word = readonly.Arg

// Unknown stands for the output of a substitution, or the value of a variable.
const Unknown = "…"

// Line is a shell line, taken apart. Its clauses are empty when they do not apply.
type Line struct {
	Text     string    // Without the space around it.
	Commands []Command // Each is followed by those in its substitutions.

	// Obstacle is a clause that says why the client cannot analyse the line. Commands then holds
	// those that can still be made out.
	Obstacle string
	// Opaque is true if not even the outline of such a line is clear: a list of named commands.
	Opaque bool
	// TornPipe is a clause that says why cutting the line at each | leaves broken parts.
	TornPipe string
	// Fancy names the first thing that makes it more than plain words joined by && || ; and |.
	Fancy string

	Uses     string   // The first variable that it sets to a known text and then uses.
	Sets     []string // The variables that it sets for the rest of the line.
	Exports  []string // Those of them that it exports.
	Joints   Joint    // What stands between its commands.
	Subshell bool
}

// Joint is a set of ways in which commands are put together.
type Joint uint8

// The joints.
const (
	And        Joint = 1 << iota // &&
	Or                           // ||
	Sequence                     // ; or a new line
	Pipe                         // | or |&
	Background                   // &
	Nesting                      // A loop, a condition, a group or a substitution.
)

// Command is a simple command.
type Command struct {
	Text      string // What rules are matched against: as typed, without the redirections after it.
	Assigns   []Assign
	Words     []Word
	Redirects []Redirect

	Inner      int  // How many of the commands after it stand in its substitutions.
	Fed        bool // A pipe or a here-document feeds it.
	Background bool

	starts []int // Where each assignment and word starts in Text; nil if a redirection leads.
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

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

// Parse takes a line apart. It never fails: half-typed input is a line with an obstacle. home is
// the value of $HOME, the only variable that the client knows beforehand.
func Parse(text, home string) *Line {
	line := &Line{Text: strings.TrimSpace(text), Opaque: true}
	if len(text) > MaxLength && length(text) > MaxLength {
		line.Obstacle = "it is longer than " + strconv.Itoa(MaxLength) + " characters"
		line.Commands = roughCommands(line.Text)
		return line
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	if err != nil {
		line.Obstacle = "it is not complete, valid Bash (" + syntaxError(err) + ")"
		line.Commands = roughCommands(line.Text)
		return line
	}
	line.Obstacle = suspectText(text)
	line.Opaque = line.Obstacle != ""
	r := reader{Line: line, source: text, home: home}
	if strings.Contains(line.Text, "\n") {
		r.fancy("several lines")
	}
	if len(file.Last) > 0 {
		r.fancy("a comment")
	}
	r.statements(file.Stmts)
	return line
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

// among reports whether a word is in a list of words parted by spaces. The tables of this package
// are such lists, because constants cost nothing when the program starts.
func among(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = start + 1
	}
}

// lazily compiles nothing until it is needed.
func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
