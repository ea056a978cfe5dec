// Package noquery keeps bubbletea from asking the terminal for its background as the program loads,
// which takes five seconds on a terminal that never answers.
//
// Go initialises packages in the order of their import paths, as soon as their imports are ready.
// This one comes before bubbletea only as long as lipgloss is all that it imports.
package noquery

import "github.com/charmbracelet/lipgloss"

func init() { lipgloss.SetHasDarkBackground(true) }
