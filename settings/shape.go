package settings

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gatewalk/internal/text/prose"
)

// shape is what a value must look like. The zero shape takes anything.
type shape struct {
	takes    kinds
	words    string // The strings that it takes, with spaces between.
	bounds   bounds
	elements kinds
	required string // The members that it must have, with spaces between.
	like     string // The path whose shapes its elements have, if not its own.
	isMap    bool   // Its members' names are free, and all have one shape.
}

type bounds struct {
	least, most float64
	whole       bool
	inWords     string
}

// mismatch is a value that does not have its shape.
type mismatch struct {
	path    string
	value   *node
	clause  string
	remedy  string
	element bool // It is one entry of a list.
}

// checker compares values with a table of shapes.
type checker struct {
	shapeOf func(path string) shape
	found   []mismatch
}

// members checks each member of an object. label is its path as people see it.
func (c *checker) members(n *node, path, label string, isMap bool) {
	for child := range n.members() {
		switch {
		case isMap:
			c.check(child, path+"*", label+child.name)
		case !strings.ContainsAny(child.name, ".["):
			c.check(child, path+child.name, label+child.name)
		}
	}
}

func (c *checker) check(n *node, path, label string) {
	s := c.shapeOf(path)
	switch {
	case s.takes == 0:
	case !s.fits(n):
		c.found = append(c.found, mismatch{path: path, value: n, clause: quote(label) + " must be " + s.String() + s.contrast(n), remedy: s.remedy(n)})
	case n.is(anObject):
		c.require(n, path, label, s.required)
		c.members(n, path+".", label+".", s.isMap)
	case n.is(aList) && s.elements != 0:
		for element := range n.written() {
			if element.is(s.elements) {
				c.check(element, cmp.Or(s.like, path)+"[]", label)
			} else if len(c.found) < maxFaults {
				clause := "each entry of " + quote(label) + " must be " + s.elements.String() + ", not " + element.kind.String()
				c.found = append(c.found, mismatch{path: path, value: element, clause: clause, remedy: "Correct or remove the entry.", element: true})
			}
		}
	}
}

func (c *checker) require(n *node, path, label, names string) {
	for name := range strings.FieldsSeq(names) {
		if n.member(name) == nil {
			c.found = append(c.found, mismatch{path: path, value: n, clause: quote(label) + " lacks " + quote(name), remedy: "Add " + quote(name) + "."})
		}
	}
}

func (s shape) fits(n *node) bool {
	switch {
	case !n.is(s.takes):
		return false
	case n.is(aString) && s.words != "":
		return slices.Contains(strings.Fields(s.words), n.text)
	case n.is(aNumber) && s.bounds.inWords != "":
		value, _ := strconv.ParseFloat(n.text, 64)
		return s.bounds.least <= value && value <= s.bounds.most && (!s.bounds.whole || value == math.Trunc(value))
	}
	return true
}

func (s shape) String() string {
	switch {
	case s.words != "":
		words := strings.Fields(s.words)
		for i, word := range words {
			words[i] = quote(word)
		}
		return prose.List(words, "or")
	case s.bounds.inWords != "":
		return s.bounds.inWords
	}
	return (s.takes &^ null).String()
}

// contrast names the type of a value, if that is what is wrong with it.
func (s shape) contrast(n *node) string {
	if n.is(s.takes) {
		return ""
	}
	return ", not " + n.kind.String()
}

func (s shape) remedy(n *node) string {
	_, err := strconv.ParseFloat(n.text, 64)
	switch {
	case n.is(aString) && (s.takes&aBoolean != 0 && (n.text == "true" || n.text == "false") || s.takes&aNumber != 0 && err == nil):
		return "Write it without quotes."
	case s.takes&aList != 0 && !n.is(null):
		return "Put it between [ and ]."
	}
	return "Correct the value, or remove the key."
}

func (k kinds) String() string {
	var names []string
	for i, name := range [...]string{"null", "a Boolean", "a number", "a string", "a list", "an object"} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return prose.List(names, "or")
}

func quote(name string) string { return `"` + name + `"` }
