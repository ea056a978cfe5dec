// Package wordlist looks words up in lists that are parted by single spaces. The tables of what the
// client knows are such lists, because constants cost nothing when the program starts.
package wordlist

import "strings"

// Has reports whether a list holds a word.
func Has(list, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}
