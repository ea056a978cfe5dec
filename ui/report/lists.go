package report

import (
	"slices"
	"strings"
)

// each maps a list. The result is never nil, so JSON shows an empty one as [].
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Runs parts a list into stretches of neighbours that have the same key.
func Runs[T any, Key comparable](items []T, key func(T) Key) [][]T {
	var runs [][]T
	for start, end := 0, 0; start < len(items); start = end {
		for end < len(items) && key(items[end]) == key(items[start]) {
			end++
		}
		runs = append(runs, items[start:end])
	}
	return runs
}

// HoldsAll reports whether a text holds every word of a search. Both are in lower case.
func HoldsAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
