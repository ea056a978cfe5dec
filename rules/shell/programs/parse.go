package programs

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	indent         = "  "
	fieldSeparator = " | "
	listSeparator  = ", "
)

// The table's words for the abilities, the traits and the kinds of next word, in the order of their constants.
var (
	abilityWords = []string{
		"code", "destroy", "publish", "reveal", "system", "act", "install", "overwrite", "unknown",
		"more-tasks", "build", "edit", "read",
	}
	traitWords = []string{
		"needs-host", "remote-paths", "names-only", "on-folders", "filter", "stops-processes",
		"flags-anywhere", "seldom-respelt", "echoes", "shell", "downloads", "script", "remote-shell",
	}
	nextWords = []string{"argument", "subcommand", "noun", "verbs", "task", "tasks", "script", "command", "image"}
)

// parser reads one entry of the table.
type parser struct {
	open    []*Row // The latest row at each depth.
	likes   map[*Row]*Row
	program func(name string) *Row
}

// parse reads a row with all below it. program finds the rows that the field "like" names.
func parse(text string, program func(name string) *Row) (*Row, error) {
	p := parser{likes: map[*Row]*Row{}, program: program}
	for line := range strings.Lines(text) {
		if err := p.line(strings.TrimRight(line, " \r\n")); err != nil {
			return nil, fmt.Errorf("the table of programs has %w in %q", err, strings.TrimSpace(line))
		}
	}
	if len(p.open) == 0 {
		return nil, errors.New("the table of programs has an entry without a row")
	}
	for row, like := range p.likes { // Last, so that a row's own subcommands win.
		row.subs = append(row.subs, like.subs...)
	}
	return p.open[0], nil
}

func (p *parser) line(line string) error {
	text := strings.TrimLeft(line, " ")
	if strings.TrimSpace(text) == "" || text[0] == '#' {
		return nil
	}
	blanks := len(line) - len(text)
	depth := blanks / len(indent)
	if blanks%len(indent) != 0 || depth > len(p.open) || depth == 0 && len(p.open) > 0 || text[0] == '\t' {
		return errors.New("a wrong indentation")
	}
	if first, _, _ := strings.Cut(text, " "); depth > 0 && len(first) > 1 && strings.HasSuffix(first, ":") {
		return p.field(p.open[depth-1], text)
	}
	fields := strings.Split(text, fieldSeparator)
	row := &Row{Names: strings.Fields(fields[0])}
	if len(row.Names) > 0 && depth > 0 {
		p.open[depth-1].adopt(row)
	}
	if len(row.Names) == 0 {
		return errors.New("a row without a name")
	}
	p.open = append(p.open[:depth], row)
	for _, field := range fields[1:] {
		if err := p.field(row, field); err != nil {
			return err
		}
	}
	return nil
}

// adopt makes a row a subcommand, or what its first word says.
func (r *Row) adopt(child *Row) {
	switch child.Names[0] {
	case "with":
		child.Names, r.flags = child.Names[1:], append(r.flags, child)
	case "rarely":
		child.Names, r.rare = child.Names[1:], append(r.rare, child)
	default:
		r.subs = append(r.subs, child)
	}
}

// field sets one fact of a row. A new kind of fact is one more case here.
func (p *parser) field(row *Row, field string) (err error) {
	key, value, hasValue := strings.Cut(field, ": ")
	if !hasValue {
		row.does, err = row.mark(row.does, field)
		return err
	}
	list := strings.Split(value, listSeparator)
	switch key {
	case "next":
		i := slices.Index(nextWords, value)
		if i < 0 {
			return errors.New("an unknown kind of next word")
		}
		row.next = next(i)
	case "like":
		if p.likes[row] = p.program(value); p.likes[row] == nil {
			return errors.New("an unknown program")
		}
	case "alone":
		row.alone, err = row.mark(row.alone, value)
	case "valued":
		row.valued = append(row.valued, strings.Fields(value)...)
	case "example":
		row.example = value
	case "usual":
		row.usual = append(row.usual, list...)
	case "touches":
		row.touches = append(row.touches, list...)
	case "fetches":
		row.fetches = append(row.fetches, list...)
	case "secrets":
		row.Secrets = append(row.Secrets, list...)
	case "tasks":
		row.Tasks = value
	case "operands":
		row.Operands = value
	case "spare":
		row.Spare = value
	case "leading":
		row.Leading = value
	case "aliases":
		row.Aliases = append(row.Aliases, list...)
	case "same":
		row.Synonyms = append(row.Synonyms, list)
	case string(Runs): // Code may hold a comma, so it is no list.
		row.addForms(Runs, value)
	case string(Reads), string(Writes), string(Scans), string(Removes), string(Recalls), string(Connects), string(Prints):
		row.addForms(Purpose(key), list...)
	case "runs-pattern":
		if len(row.forms) == 0 {
			return errors.New("a pattern for no command")
		}
		row.forms[len(row.forms)-1].Pattern = value
	default:
		return errors.New("an unknown field")
	}
	return err
}

// mark gives the row the traits among some words, and returns the abilities among them added to a set.
func (r *Row) mark(does Ability, words string) (Ability, error) {
	for word := range strings.FieldsSeq(words) {
		switch ability, trait := slices.Index(abilityWords, word), slices.Index(traitWords, word); {
		case ability >= 0:
			does |= 1 << ability
		case trait >= 0:
			r.Traits |= 1 << trait
		default:
			return 0, fmt.Errorf("the unknown word %q", word)
		}
	}
	return does, nil
}

func (r *Row) addForms(purpose Purpose, texts ...string) {
	for _, text := range texts {
		r.forms = append(r.forms, Form{Purpose: purpose, text: text, Common: !strings.HasPrefix(text, anyName)})
	}
}
