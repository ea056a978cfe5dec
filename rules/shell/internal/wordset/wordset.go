// Package wordset holds the client's lists of names, which are written with spaces between them.
package wordset

import (
	"slices"
	"strings"
)

// Set is a set of words.
type Set map[string]bool

// Of returns the set of the words in some lists.
func Of(lists ...string) Set {
	set := Set{}
	for _, list := range lists {
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
	}
	return set
}

// In reports whether a word is in a list that is too short, or too seldom asked, to be made a set.
func In(word, list string) bool {
	return strings.Contains(list, word) && slices.Contains(strings.Fields(list), word)
}

// Row is an entry of a table: a name, and the lists of words below it.
type Row struct {
	Name  string
	Lists map[string][]string
}

// Rows reads a table. A name starts a line, and each indented line below it adds words to the list
// that its first word names. A line that starts with # is a comment.
func Rows(table string) (rows []Row) {
	for line := range strings.Lines(table) {
		switch words := strings.Fields(line); {
		case len(words) == 0, line[0] == '#':
		case line[0] != ' ':
			rows = append(rows, Row{strings.Join(words, " "), map[string][]string{}})
		case len(rows) > 0:
			lists := rows[len(rows)-1].Lists
			lists[words[0]] = append(lists[words[0]], words[1:]...)
		}
	}
	return rows
}
