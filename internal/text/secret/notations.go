package secret

import (
	"regexp"
	"strings"

	"gatewalk/rules/pattern"
)

// notation is a way in which code, data or a command line gives a name its value.
type notation struct {
	starts string                // The characters that the form can start with.
	form   func() *regexp.Regexp // What follows the name. The value starts at the group, if that matches.
	grade  func(name string) suspicion
}

// spacedAssignment is name = value, or "name"=value. That is code, where a bare value may be a variable.
var spacedAssignment = following(`(?:QUOTE+\]?[ \t]*|[ \t]+)=[ \t>]*([^=])`)

var notations = []notation{
	{`(=`, following(`=?\(QUOTE[^"'\n]*QUOTE, *(QUOTE)`), signsIn}, // login("name", "password")
	// set_password("…"), bcrypt.hash("…") and require("bcrypt").hash("…")
	{`(.\"'`, following(`(?:(?:QUOTE\))?\.(?:hash|compare|verify))?\((?:b|\[\]byte\()?(QUOTE)`), takesPassword},
	{`]`, following(`\]=()`), named},                                         // A form's user[password]=
	{`>`, following(`>([^<>\n]*)</`), atMost(ifNotWord)},                     // <password>…</password>
	{`\"'`, following(`QUOTE+\]?[ \t]*:[\s>]*(QUOTE)`), member},              // "name": "value"
	{`\"'`, following(`QUOTE+\]?[ \t]*,[ \t]*(QUOTE)`), atMost(ifGenerated)}, // ("name", "value")
	{"\\\"' \t", spacedAssignment, named},
}

// flagNotations leave out the pass: that OpenSSL and its imitators put before a password.
var flagNotations = []notation{
	{`"'`, following(`["'],\s*(.[^-])`), flag}, // "--flag", "value"
	{"= \t\\", following(`(?:=|` + gap + `)pass:`), flag},
	{`=:`, following(`[=:]()`), flag},
	{" \t\\", following(gap + `([^- \t])`), flag},
}

// following anchors an expression, in which QUOTE is a quote that may be escaped.
func following(expression string) func() *regexp.Regexp {
	return pattern.Regexp("^" + strings.ReplaceAll(expression, "QUOTE", `(?:\\*["'])`))
}

func atMost(most suspicion) func(string) suspicion {
	return func(name string) suspicion { return min(named(name), most) }
}

// notation reads the first notation that follows a name which may be a credential's, if one does.
func (s *scanner) notation(notations []notation, start, end int) bool {
	for _, n := range notations {
		if strings.IndexByte(n.starts, s.at(end)) < 0 {
			continue
		}
		level := n.grade(s.text[start:end])
		if level == never {
			continue
		}
		match := n.form().FindStringSubmatchIndex(s.ahead(end))
		if len(match) > 2 {
			if n.form() == spacedAssignment() {
				level = s.inCode(start, end+match[2], level)
			}
			s.value(end+match[2], level)
		}
		if match != nil {
			return true
		}
	}
	return false
}
