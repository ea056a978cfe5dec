package pattern

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// Set returns the absolute paths that match below any of some folders. For a pattern that negates,
// those are the paths that it takes out.
func (p Path) Set(folders ...string) Set {
	matches := func(name string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			relative, ok := Under(strings.ToLower(name), strings.ToLower(folder))
			return ok && p.Depths(relative) != nil
		})
	}
	return Set{kind: paths, matches: matches, build: func(a *automaton) {
		if len(p.segments) == 0 || slices.ContainsFunc(p.segments, isMalformed) {
			return
		}
		for _, folder := range folders {
			a.shape(func() { p.build(a, folder) })
		}
	}}
}

func isMalformed(segment string) bool {
	_, err := path.Match(segment, "")
	return err != nil
}

func (p Path) build(a *automaton, folder string) {
	a.literal(strings.TrimSuffix(folder, "/"))
	for _, segment := range p.spelled {
		if segment == "**" {
			a.maybeBetween("/", "")
			continue
		}
		a.literal("/")
		for rest := segment; rest != ""; {
			var token string
			switch token, rest = cutToken(rest); token[0] {
			case '*':
				a.add(node{op: inWord})
			case '?':
				a.add(node{op: oneChar})
			case '[':
				a.add(node{op: oneChar, class: new(strings.ToLower(token))})
			default:
				a.literal(strings.TrimPrefix(token, `\`))
			}
		}
	}
	if p.foldersOnly {
		a.anyBetween("/", "")
	} else {
		a.maybeBetween("/", "")
	}
}

// cutToken takes a character, an escaped one or a class off a segment.
func cutToken(segment string) (token, rest string) {
	_, size := utf8.DecodeRuneInString(segment)
	switch segment[0] {
	case '\\':
		_, escaped := utf8.DecodeRuneInString(segment[1:])
		size += escaped
	case '[':
		size = max(IndexUnescaped(segment, ']')+1, 1)
	}
	return segment[:size], segment[size:]
}

// InnerKey is the longest text that every matching path holds anywhere, besides its [Path.Key].
func (p Path) InnerKey() string {
	text, key := strings.Join(p.segments, "/"), p.Key()
	if i := strings.IndexAny(text, `[\`); i >= 0 {
		text = text[:i]
	}
	literals := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("*?/", r) })
	return longest(slices.DeleteFunc(literals, func(literal string) bool { return strings.Contains(key, literal) }))
}

// Reach is a path pattern as one would say it.
type Reach struct {
	Name     string // The pattern below its anchor; * for everything.
	AnyDepth bool   // Name has no slash, and is looked for in every folder.
	IsFolder bool   // Name is written as a folder.
}

// Reach takes the pattern apart.
func (p Path) Reach() Reach {
	if len(p.spelled) == 2 && p.spelled[0] == "**" {
		return Reach{p.spelled[1], true, p.isFolder}
	}
	return Reach{Name: strings.Join(p.spelled, "/"), IsFolder: p.isFolder}
}
