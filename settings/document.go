package settings

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"gatewalk/rules"
)

// document is a source while it is being read.
type document struct {
	*rules.Source
	root gjson.Result // What can be recovered of its JSON, even if that is broken.

	text                 string
	offset, line, column int // The last position asked for, counted from 0.
}

// at turns a byte offset into a position. It goes on from the last one, so that a whole file costs
// one pass.
func (d *document) at(offset int) rules.Position {
	if d.File == "" {
		return rules.Position{}
	}
	offset = min(max(offset, 0), len(d.text))
	between, direction := d.text[min(offset, d.offset):max(offset, d.offset)], 1
	if offset < d.offset {
		direction = -1
	}
	if breaks := strings.Count(between, "\n"); breaks > 0 {
		d.line += direction * breaks
		d.column = utf8.RuneCountInString(d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset])
	} else {
		d.column += direction * utf8.RuneCountInString(between)
	}
	d.offset = offset
	return rules.Position{File: d.File, Line: d.line + 1, Column: d.column + 1}
}

// fault notes something wrong, given as a clause. The first that costs the whole file says why it is rejected.
func (d *document) fault(kind rules.FaultKind, at rules.Position, clause, remedy string) {
	message := clause
	if first := clause[0]; 'a' <= first && first <= 'z' {
		message = strings.ToUpper(clause[:1]) + clause[1:]
	}
	d.Faults = append(d.Faults, rules.Fault{Kind: kind, At: at, Message: message + ".", Remedy: remedy})
	if (kind == rules.FileDropped || kind == rules.NoStart) && d.State == rules.Loaded {
		d.State, d.Why = rules.Rejected, clause
		if at.Line > 0 {
			d.Why += " (line " + strconv.Itoa(at.Line) + ")"
		}
	}
}

// parse reads the text as JSON. A fault in it is of the given kind.
func (d *document) parse(cost rules.FaultKind) {
	if strings.TrimSpace(d.text) == "" {
		return
	}
	content := []byte(d.text)
	if json.Valid(content) {
		if d.root = gjson.Parse(d.text); !d.root.IsObject() {
			d.fault(cost, d.at(d.root.Index), "it holds no JSON object", "Put the settings between { and }.")
			d.root = gjson.Result{}
		}
		return
	}
	offset := len(d.text)
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(content, new(json.RawMessage))); ok && !strings.HasPrefix(broken.Error(), "unexpected end") {
		offset = int(broken.Offset) - 1
	}
	offset, clause, remedy := diagnose(d.text, offset)
	d.fault(cost, d.at(offset), clause, remedy)
	if recovered := gjson.Parse(string(jsonc.ToJSON(content))); recovered.IsObject() {
		d.root = recovered
	}
}

// diagnose names the mistake at which JSON stops being valid. It quotes nothing, because the file
// may be a link to anything.
func diagnose(text string, offset int) (at int, clause, remedy string) {
	before, after := strings.TrimRight(text[:offset], " \t\r\n"), text[offset:]
	found, _ := utf8.DecodeRuneInString(after)
	previous, _ := utf8.DecodeLastRuneInString(before)
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	inString := (strings.Count(line, `"`)-strings.Count(strings.ReplaceAll(line, `\\`, ""), `\"`))%2 == 1
	switch {
	case after == "":
		return len(before), "the JSON ends too early", "Close every open bracket and brace."
	case found == 0:
		return offset, "it is saved as UTF-16 without a byte-order mark", "Save it as UTF-8."
	case inString && found < ' ':
		return offset, "a string is not closed, or holds a raw line break or tab", `Close the string, or write \n or \t.`
	case inString:
		return offset, "a backslash in a string is not doubled", `Write \\ for each backslash.`
	case strings.HasPrefix(after, "//") || strings.HasPrefix(after, "/*") || found == '#':
		return offset, "a comment is not valid JSON", "Remove the comment."
	case previous == ',' && (found == ']' || found == '}'):
		return len(before) - 1, "a trailing comma is not valid JSON", "Remove the comma."
	case strings.ContainsRune("'“”‘’", found):
		return offset, "single or curly quotes are not valid JSON", `Use straight double quotes (").`
	case strings.HasPrefix(after, "<<<<<<<"):
		return offset, "a merge conflict is unresolved", "Resolve the conflict."
	case found > '~':
		return offset, "an invisible or special character stands outside a string", "Delete it, or type a plain space in its place."
	case before != "" && json.Valid([]byte(before)):
		return offset, "text follows the end of the JSON", "Keep one object in the file."
	case (found == '"' || found == '{') && before != "" && !strings.ContainsRune("{[,:", previous):
		return len(before), "a comma or a colon is missing", "Add it."
	}
	return offset, "it is not valid JSON", "Correct the syntax here."
}

// field looks up a dotted path. As in the client, the last of two equal keys wins.
func field(value gjson.Result, dotted string) gjson.Result {
	for name := range strings.SplitSeq(dotted, ".") {
		value = member(value, name)
	}
	return value
}

func member(object gjson.Result, name string) (found gjson.Result) {
	if object.IsObject() {
		for key, value := range object.ForEach {
			if key.Str == name {
				found = value
			}
		}
	}
	return found
}

// pair is a member of a JSON object.
type pair struct {
	key, value gjson.Result
	replaced   bool // The same key comes again later.
}

// allMembers lists an object's members as written. It is empty for any other value.
func allMembers(object gjson.Result) []pair {
	if !object.IsObject() {
		return nil
	}
	var pairs []pair
	last := map[string]int{}
	for key, value := range object.ForEach {
		if i, seen := last[key.Str]; seen {
			pairs[i].replaced = true
		}
		last[key.Str] = len(pairs)
		pairs = append(pairs, pair{key: key, value: value})
	}
	return pairs
}

// members yields the members of an object that the client sees.
func members(object gjson.Result) func(yield func(key, value gjson.Result) bool) {
	return func(yield func(key, value gjson.Result) bool) {
		for _, p := range allMembers(object) {
			if !p.replaced && !yield(p.key, p.value) {
				return
			}
		}
	}
}

// elements yields the elements of an array, or else the value itself if it exists.
func elements(value gjson.Result) func(yield func(gjson.Result) bool) {
	return func(yield func(gjson.Result) bool) {
		if value.IsArray() {
			value.ForEach(func(_, element gjson.Result) bool { return yield(element) })
		} else if value.Exists() {
			yield(value)
		}
	}
}
