package edit

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gatewalk/rules"
	"gatewalk/settings"
)

// set gives a key a Boolean value, or adds a text to its list.
func (d *document) set(value rules.Value) error {
	keys := strings.Split(string(value.Key), ".")
	if keys[0] == string(rules.KeyPlugins) { // A plugin's name may hold dots.
		keys = strings.SplitN(string(value.Key), ".", 2)
	}
	if value.Text == "true" || value.Text == "false" {
		literal := hujson.Bool(value.Text == "true")
		member, _, err := d.reach(keys, literal)
		if err == nil {
			member.Value = literal
		}
		return err
	}
	member, indent, err := d.reach(keys, &hujson.Array{})
	if err != nil {
		return err
	}
	if list := member.Value.(*hujson.Array); !slices.ContainsFunc(list.Elements, func(element hujson.Value) bool { return stringOf(element) == value.Text }) {
		d.addRules(list, indent, []hujson.Literal{hujson.String(value.Text)}, nil)
	}
	return nil
}

// kindOf is the kind of a JSON value, with true and false as one.
func kindOf(value hujson.ValueTrimmed) hujson.Kind {
	if value.Kind() == 'f' {
		return 't'
	}
	return value.Kind()
}

// Bullets plans to add some lines to the end of a Markdown file as a list, unless it has them.
// Unlike the other planners it reads the file, which need not exist.
func Bullets(path string, lines []string) (*Plan, error) {
	content, err := settings.ReadFile(path, settings.MaxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	before, newline := settings.Text(content), "\n"
	if strings.Contains(before, "\r\n") {
		newline = "\r\n"
	}
	after := before
	for _, line := range lines {
		if strings.Contains(before, line) {
			continue
		}
		if after != "" && !strings.HasSuffix(after, "\n") {
			after += newline
		}
		// A list needs a blank line after other text.
		if last := after[strings.LastIndexByte(strings.TrimSuffix(after, "\n"), '\n')+1:]; strings.TrimSpace(last) != "" && !strings.HasPrefix(last, "- ") {
			after += newline
		}
		after += "- " + line + newline
	}
	return Text(path, before, after), nil
}
