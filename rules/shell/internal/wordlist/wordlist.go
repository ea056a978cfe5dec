// Package wordlist looks words up in lists that are parted by single spaces. The tables of what the
// client knows are such lists, because constants cost nothing when the program starts.
package wordlist

import "strings"

// Has reports whether a list holds a word.
func Has(list, word string) bool {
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
