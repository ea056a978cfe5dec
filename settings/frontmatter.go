package settings

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"gatewalk/rules"
)

const (
	fence = "---"
	// maxFrontMatter is the most YAML that is read, in bytes.
	maxFrontMatter = 128 << 10
	// maxYAMLNodes bounds what aliases can make of it.
	maxYAMLNodes = 20_000
)

// parseFrontMatter reads the YAML at the top of a Markdown file, and drops the rest of the text. Like
// the client, it ends at the next three dashes, even within a line.
func (d *document) parseFrontMatter() {
	opening, rest, _ := strings.Cut(d.text, "\n")
	matter, _, closed := strings.Cut(rest, fence)
	switch {
	case strings.TrimRight(opening, " \t\r") != fence || !closed:
		d.text = ""
		return
	case len(matter) > maxFrontMatter:
		d.State, d.Why, d.text = rules.Unread, "the front matter of "+d.File+" is larger than 128 kB", ""
		return
	}
	start := len(opening) + 1
	d.text = strings.Clone(d.text[:start+len(matter)+len(fence)]) // So that the rest can be freed.
	var tree yaml.Node
	err := yaml.Unmarshal([]byte(matter), &tree)
	if err != nil {
		tree = yaml.Node{}
		err = yaml.Unmarshal([]byte(mendYAML(matter)), &tree)
	}
	starts := lineStarts(matter, start)
	if err != nil {
		line, _ := yamlFault(err)
		d.fault(rules.KeyDropped, starts[min(max(line-1, 0), len(starts)-1)], "the front matter is not valid YAML, so the client ignores all of it", "Put quotes around values that hold a colon or a quote.")
		return
	}
	if len(tree.Content) > 0 && tree.Content[0].Kind == yaml.MappingNode {
		converter := yamlConverter{text: d.text, starts: starts, budget: maxYAMLNodes}
		if root := converter.convert(tree.Content[0], maxDepth); converter.budget > 0 {
			d.root = &root
		} else {
			d.State, d.Why = rules.Unread, "the front matter of "+d.File+" holds more than 20,000 values"
		}
	}
}

// lineStarts lists where each line starts of a text that starts at an offset.
func lineStarts(text string, offset int) []int {
	starts := []int{offset}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

// yamlFault takes the parser's error apart. The line is 0 if it names none.
func yamlFault(err error) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	if number, rest, ok := strings.Cut(strings.TrimPrefix(message, "line "), ": "); ok {
		if line, err = strconv.Atoi(number); err == nil {
			return line, rest
		}
	}
	return 0, message
}

// mendYAML forgives what the client forgives: tabs as indentation, and a one-line value that needs quotes.
func mendYAML(matter string) string {
	var mended strings.Builder
	for line := range strings.Lines(matter) {
		content := strings.TrimLeft(line, "\t")
		line = strings.Repeat("  ", len(line)-len(content)) + content
		key, value, _ := strings.Cut(line, ": ")
		value = strings.TrimSpace(value)
		isSpecial := strings.ContainsAny(value, "{}[]*&#!|>%@`") || strings.Contains(value, ": ")
		if isSpecial && !strings.Contains(key, " ") && yaml.Unmarshal([]byte(line), new(yaml.Node)) != nil {
			line = key + ": '" + strings.ReplaceAll(value, "'", "''") + "'\n"
		}
		mended.WriteString(line)
	}
	return mended.String()
}

type yamlConverter struct {
	text   string
	starts []int // The offset of each line of the YAML.
	budget int
}

func (c *yamlConverter) offset(y *yaml.Node) int {
	line := min(max(y.Line-1, 0), len(c.starts)-1)
	offset := c.starts[line]
	// Far out on a line, the start of the line will do.
	for column := 1; column < y.Column && y.Column < 1000 && offset < len(c.text) && c.text[offset] != '\n'; column++ {
		_, size := utf8.DecodeRuneInString(c.text[offset:])
		offset += size
	}
	return offset
}

func (c *yamlConverter) convert(y *yaml.Node, depth int) node {
	if c.budget--; c.budget < 0 || depth == 0 {
		return node{kind: null}
	}
	n := node{kind: aString, text: y.Value, offset: c.offset(y)}
	switch {
	case y.Kind == yaml.AliasNode:
		return c.convert(y.Alias, depth-1)
	case y.Kind == yaml.SequenceNode:
		n.kind = aList
		for i := 0; i < len(y.Content) && c.budget > 0; i++ {
			n.children = append(n.children, c.convert(y.Content[i], depth-1))
		}
	case y.Kind == yaml.MappingNode:
		n.kind = anObject
		for i := 0; i+1 < len(y.Content) && c.budget > 0; i += 2 {
			child := c.convert(y.Content[i+1], depth-1)
			child.name, child.nameOffset = y.Content[i].Value, c.offset(y.Content[i])
			if y.Content[i].Tag != "!!merge" {
				n.children = append(n.children, child)
				continue
			}
			for merged := range child.items() { // First, so that the mapping's own keys win.
				n.children = append(slices.Clone(merged.children), n.children...)
				c.budget -= len(n.children)
			}
		}
		n.markReplaced()
	case y.Tag == "!!null":
		n.kind = null
	case y.Tag == "!!bool":
		n.kind, n.text = aBoolean, strings.ToLower(y.Value)
	case y.Tag == "!!int" || y.Tag == "!!float":
		n.kind = aNumber
	}
	return n
}

// eachTool calls visit for each rule or tool's name in a string or a list of strings.
func (d *document) eachTool(value *node, visit func(text string, at rules.Position)) {
	for item := range value.items() {
		offset := min(item.offset, len(d.text))
		for _, text := range splitRules(item.str()) {
			// Quotes and folded lines keep the value from being the text, so look for each part.
			found := strings.Index(d.text[offset:min(offset+len(text)+256, len(d.text))], text)
			visit(text, d.at(offset+max(found, 0)))
			if found >= 0 {
				offset += found + len(text)
			}
		}
	}
}
