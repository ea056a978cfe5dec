package edit

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gatewalk/internal/text/secret"
)

// Diff shows the plan as a unified diff, with credentials masked. Control characters other than
// line ends are left for the caller to escape.
func (p *Plan) Diff() string {
	var diff strings.Builder
	for _, file := range p.Files {
		before, after := forShow(file.Before), forShow(file.After)
		name := strings.ReplaceAll(file.Path, "\n", `\n`) // Or the rest of it would pass for a line of the diff.
		// The edits lie within the text and do not overlap, so there is no error.
		unified, _ := udiff.ToUnified(name, name, before, lineEdits(before, after), 2)
		diff.WriteString(unified)
	}
	return diff.String()
}

func forShow(text string) string { return strings.ReplaceAll(secret.Mask(text), "\r\n", "\n") }

// lineEdits compares two texts in linear time. The library's own search gives up after a hundred
// differences and shows all between them as replaced, and tidying a long list makes more than that.
func lineEdits(before, after string) []udiff.Edit {
	old, fresh := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	surplus := map[string]int{} // How much more often a line is still to come in old than in fresh.
	for _, line := range old {
		surplus[line]++
	}
	for _, line := range fresh {
		surplus[line]--
	}
	var edits []udiff.Edit
	for offset := 0; len(old)+len(fresh) > 0; {
		edit := udiff.Edit{Start: offset}
		var added strings.Builder
		for len(old)+len(fresh) > 0 && (len(old) == 0 || len(fresh) == 0 || old[0] != fresh[0]) {
			if len(fresh) == 0 || len(old) > 0 && surplus[old[0]] > 0 {
				surplus[old[0]]--
				offset, old = offset+len(old[0]), old[1:]
			} else {
				surplus[fresh[0]]++
				added.WriteString(fresh[0])
				fresh = fresh[1:]
			}
		}
		if edit.End, edit.New = offset, added.String(); edit.End > edit.Start || edit.New != "" {
			edits = append(edits, edit)
		}
		if len(old) > 0 {
			offset, old, fresh = offset+len(old[0]), old[1:], fresh[1:]
		}
	}
	return edits
}
