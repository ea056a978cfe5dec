package pattern

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles an expression when it is first called. A run needs few of them.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
