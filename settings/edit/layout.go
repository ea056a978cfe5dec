package edit

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gatewalk/rules/pattern"
)

// layout is how a file is written, so that what is added looks like the rest.
type layout struct {
	newline string // Empty in a file that is all on one line.
	unit    string // One level of indentation.
	space   string // What follows a colon, or a comma within a line.
}

func layoutOf(text string, root *hujson.Object) layout {
	l := layout{newline: "\n", unit: "  ", space: " "}
	if strings.Contains(text, "\r\n") {
		l.newline = "\r\n"
	}
	if len(root.Members) == 0 {
		return l
	}
	first := root.Members[0]
	if unit, ok := indentation(string(first.Name.BeforeExtra)); ok {
		l.unit = unit
	}
	if len(first.Value.BeforeExtra) == 0 {
		l.space = ""
	}
	if !strings.Contains(strings.TrimSpace(text), "\n") {
		l.newline, l.unit = "", ""
	}
	return l
}

// indentation returns the blanks that start the last line of a gap, if it has a line end.
func indentation(gap string) (string, bool) {
	i := strings.LastIndexByte(gap, '\n')
	line := gap[i+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))], i >= 0
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// ends gives the first and last value of an item: a list's element or an object's member. The gap
// after the last item's last value is not nil exactly if a trailing comma follows it.
type ends[T any] func(*T) (first, last *hujson.Value)

func elementEnds(v *hujson.Value) (first, last *hujson.Value)       { return v, v }
func memberEnds(m *hujson.ObjectMember) (first, last *hujson.Value) { return &m.Name, &m.Value }

func (l layout) appendElement(list *hujson.Array, value hujson.ValueTrimmed, indent string) {
	list.Elements = appendItem(l, list.Elements, &list.AfterExtra, elementEnds, hujson.Value{Value: value}, indent)
}

func removeElements(list *hujson.Array, leaves func(*hujson.Value) bool) {
	list.Elements = removeItems(list.Elements, &list.AfterExtra, elementEnds, leaves)
}

func removeMembers(object *hujson.Object, leaves func(*hujson.ObjectMember) bool) {
	object.Members = removeItems(object.Members, &object.AfterExtra, memberEnds, leaves)
}

// appendItem adds an item, laid out like the one before it. closing is the gap before the closing
// bracket, and indent that of the opening bracket's line.
func appendItem[T any](l layout, items []T, closing *hujson.Extra, ends ends[T], item T, indent string) []T {
	first, last := ends(&item)
	gap, rest := l.newline+indent+l.unit, string(*closing)
	if len(items) > 0 {
		previous, previousLast := ends(&items[len(items)-1])
		if own, ok := indentation(string(previous.BeforeExtra)); ok {
			gap = l.newline + own
		} else {
			gap = l.space
		}
		if previousLast.AfterExtra != nil {
			last.AfterExtra = hujson.Extra{}
		}
	} else if isBlank(rest) {
		rest = l.newline + indent
	}
	// A comment at the end of the last line stays with that line.
	if comments := strings.TrimRight(rest, " \t\r\n"); comments != "" && strings.Contains(gap, "\n") {
		gap, rest = comments+gap, rest[len(comments):]
	}
	first.BeforeExtra, *closing = hujson.Extra(gap), hujson.Extra(rest)
	return append(items, item)
}

// removeItems takes items out, each with its line if it has one to itself. Comments stay.
func removeItems[T any](items []T, closing *hujson.Extra, ends ends[T], leaves func(*T) bool) []T {
	if len(items) == 0 {
		return items
	}
	_, last := ends(&items[len(items)-1])
	trailingComma := last.AfterExtra != nil
	kept, carried, carrying := items[:0], "", false
	for i := range items {
		goes := leaves(&items[i])
		first, last := ends(&items[i])
		if carrying {
			first.BeforeExtra = hujson.Extra(closeGap(carried, string(first.BeforeExtra)))
		}
		if carrying = goes; !goes {
			kept = append(kept, items[i])
		} else if carried = string(first.BeforeExtra); !isBlank(string(last.AfterExtra)) {
			carried += string(last.AfterExtra)
		}
	}
	if !carrying {
		return kept
	}
	switch rest := string(*closing); {
	case len(kept) == 0 && isBlank(carried+rest):
		*closing = nil
	case !isBlank(carried) || strings.Contains(carried, "\n") && strings.Contains(rest, "\n"):
		*closing = hujson.Extra(closeGap(carried, rest))
	}
	if !trailingComma {
		dropTrailingComma(kept, closing, ends)
	} else if len(kept) > 0 {
		_, last := ends(&kept[len(kept)-1])
		last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...)
	}
	return kept
}

// closeGap joins the gaps on both sides of an item that is gone.
func closeGap(before, after string) string {
	start := strings.LastIndexByte(before, '\n') + 1
	restOfLine, nextLines, endsLine := strings.Cut(after, "\n")
	switch {
	case !endsLine || !isBlank(restOfLine):
		return before + strings.TrimLeft(after, " \t")
	case start > 0 && isBlank(before[start:]):
		return before[:start] + nextLines
	}
	return strings.TrimRight(before, " \t") + after
}

func dropTrailingComma[T any](items []T, closing *hujson.Extra, ends ends[T]) {
	if len(items) > 0 {
		_, last := ends(&items[len(items)-1])
		*closing, last.AfterExtra = slices.Concat(last.AfterExtra, *closing), nil
	}
}

var comment = pattern.Regexp(`(//[^\r\n]*|/\*(?s:.*?)\*/)[ \t]*`)

// uncomment takes the comments out of a gap, and the lines that held nothing else.
func uncomment(gap hujson.Extra) hujson.Extra {
	if gap.IsStandard() {
		return gap
	}
	const mark = "/" // No gap has one outside its comments.
	kept := hujson.Extra{}
	for line := range strings.Lines(comment().ReplaceAllString(string(gap), mark)) {
		switch _, end, _ := strings.Cut(line, mark); {
		case !strings.HasSuffix(end, "\n"):
			kept = append(kept, strings.ReplaceAll(line, mark, "")...)
		case len(kept) == 0: // The line has more on it, before the gap.
			kept = append(kept, strings.TrimLeft(end, mark)...)
		}
	}
	return kept
}
