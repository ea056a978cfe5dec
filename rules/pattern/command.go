package pattern

import (
	"slices"
	"strings"
)

// Command is the specifier of a Bash or PowerShell rule, in one of three forms: exact
// (npm test), prefix (npm test:*) or wildcard (npm * --watch).
type Command struct {
	form commandForm
	// bare is a command that matches as a whole: an exact pattern, or the part before :* or a lone " *".
	bare string
	// wildcards are, for otherForm, the shapes that a command may have once its blanks are single.
	wildcards []wildcard
}

type commandForm uint8

const (
	exactForm  commandForm = iota // npm test
	prefixForm                    // npm test:*
	wordsForm                     // npm test *
	otherForm                     // npm * --watch
)

// maxFolderStars is how many /**/ of one pattern may also stand for a single slash.
const maxFolderStars = 3

// ParseCommand reads a Bash rule's specifier.
func ParseCommand(specifier string) Command {
	if prefix, ok := CutPrefixEnding(specifier); ok && prefix != "" && !strings.Contains(prefix, "\n") {
		return Command{form: prefixForm, bare: SingleBlanks(prefix)}
	}
	if IndexUnescaped(specifier, '*') < 0 || strings.HasSuffix(specifier, PrefixEnding) {
		return Command{bare: specifier}
	}
	text := SingleBlanks(strings.TrimSpace(specifier))
	if words, ok := strings.CutSuffix(text, " *"); ok && IndexUnescaped(words, '*') < 0 {
		return Command{form: wordsForm, bare: unescapeStars(words)}
	}
	pattern := Command{form: otherForm}
	for _, shape := range folderShapes(text, maxFolderStars) {
		pattern.wildcards = append(pattern.wildcards, splitAtStars(shape))
	}
	return pattern
}

const anyFolders = "/**/"

// folderShapes spells a pattern with and without each /**/, which may stand for no folder at all.
func folderShapes(pattern string, limit int) []string {
	before, after, ok := strings.Cut(pattern, anyFolders)
	if !ok || limit == 0 {
		return []string{pattern}
	}
	var shapes []string
	for _, rest := range folderShapes(after, limit-1) {
		shapes = append(shapes, before+anyFolders+rest, before+"/"+rest)
	}
	return shapes
}

// shapes lists what a command other than the bare one may look like, once its blanks are single.
func (c Command) shapes() []wildcard {
	if c.takesArguments() {
		return []wildcard{{c.bare + " ", ""}}
	}
	return c.wildcards
}

func (c Command) takesArguments() bool { return c.form == prefixForm || c.form == wordsForm }

// splitAtStars returns the text around the stars of a command pattern, in which \* is a plain star
// and \\ a backslash.
func splitAtStars(pattern string) []string {
	if !strings.Contains(pattern, `\`) {
		return newWildcard(pattern)
	}
	var parts []string
	for i := IndexUnescaped(pattern, '*'); i >= 0; i = IndexUnescaped(pattern, '*') {
		parts, pattern = append(parts, unescapeStars(pattern[:i])), pattern[i+1:]
	}
	return append(parts, unescapeStars(pattern))
}

func unescapeStars(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return strings.NewReplacer(`\*`, "*", `\\`, `\`).Replace(text)
}

// SingleBlanks turns each run of spaces and tabs into one space.
func SingleBlanks(text string) string {
	if !strings.Contains(text, "  ") && !strings.Contains(text, "\t") {
		return text
	}
	single := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		if c != ' ' && c != '\t' {
			single = append(single, c)
		} else if len(single) == 0 || single[len(single)-1] != ' ' {
			single = append(single, ' ')
		}
	}
	return string(single)
}

// Key is text that every matching command starts with, once its blanks are single.
func (c Command) Key() string {
	switch c.form {
	case exactForm:
		return SingleBlanks(c.bare)
	case otherForm:
		return strings.TrimSuffix(c.wildcards[0][0], " ")
	default:
		return c.bare
	}
}

// IsPrefix reports whether it has the form prefix:*.
func (c Command) IsPrefix() bool { return c.form == prefixForm }

// IsExact reports whether it matches one command alone.
func (c Command) IsExact() bool { return c.form == exactForm }

// IsOpenEnded reports whether anything may follow a match.
func (c Command) IsOpenEnded() bool {
	return c.takesArguments() || c.form == otherForm && c.wildcards[0][len(c.wildcards[0])-1] == ""
}

// Matches reports whether a command is in the set.
func (c Command) Matches(command string) bool {
	return c.MatchesSpaced(command, SingleBlanks(command))
}

// MatchesSpaced is [Command.Matches] for a caller that has the command with single blanks too.
func (c Command) MatchesSpaced(command, spaced string) bool {
	if c.IsExact() {
		return command == c.bare
	}
	if c.takesArguments() {
		rest, ok := strings.CutPrefix(spaced, c.bare)
		return ok && (rest == "" || rest[0] == ' ')
	}
	return slices.ContainsFunc(c.wildcards, func(shape wildcard) bool { return shape.matches(spaced) })
}

// SpellsOut reports whether the pattern names the whole command, with nothing left to a star.
func (c Command) SpellsOut(command string) bool {
	return c.IsExact() && command == c.bare || c.IsPrefix() && SingleBlanks(command) == c.bare
}

// Consumed returns what each star stands for in a command that matches.
func (c Command) Consumed(command string) []Span {
	for _, shape := range c.shapes() {
		if spans := shape.consumed(command); spans != nil {
			return spans
		}
	}
	return nil
}

// SpelledOut returns the command that the pattern names in full, exactly or before :*, or "".
func (c Command) SpelledOut() string {
	if c.IsExact() || c.IsPrefix() {
		return c.bare
	}
	return ""
}

// InnerKey is the longest text after a star that every matching command holds, or "".
func (c Command) InnerKey() string {
	if len(c.wildcards) != 1 {
		return ""
	}
	return longest(c.wildcards[0][1:])
}

// Literals returns the text around the pattern's stars.
func (c Command) Literals() []string {
	if c.IsExact() {
		return []string{c.bare}
	}
	return slices.Clip(c.shapes()[0])
}

// Set returns the commands that match.
func (c Command) Set() Set {
	s := Set{kind: commands, matches: c.Matches, build: func(a *automaton) {
		if c.bare != "" {
			a.shape(func() { a.literal(c.bare) })
		}
		for _, w := range c.shapes() {
			a.shape(func() { a.wildcard(w, anyText) })
		}
	}}
	if c.IsExact() {
		s.only = c.bare
	}
	return s
}
