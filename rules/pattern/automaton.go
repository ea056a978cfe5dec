package pattern

import (
	"encoding/binary"
	"path"
	"slices"
	"sync"
	"unicode"
)

// automaton holds the patterns of a question, and runs them side by side.
type automaton struct {
	kind
	nodes  []node
	starts []int32
	wanted int    // The sets before this one must match, and the rest must not.
	set    int32  // The one that is being built,
	lead   string // and what stands before each of its shapes.

	seen         []int32 // For each node, the last round that reached it.
	round, steps int32
	queue        []state
	known        map[string]bool // The states in the queue.
}

// automata lets searches use the same memory again. A diff makes thousands.
var automata = sync.Pool{New: func() any { return &automaton{known: map[string]bool{}} }}

type node struct {
	op    op
	char  rune // Of a literal, as it is compared
	shown rune // and as it is written.
	set   int32
	skip  int32   // How far a fork can jump.
	class *string // Such as [a-z].
}

type op uint8

const (
	literal op = iota
	oneChar    // Any but the separator or, with a class, one of that.
	inWord     // Any text without the separator.
	anyText
	fork
	accept
)

func (a *automaton) add(n node) {
	if n.set = a.set; len(a.nodes) < mostNodes {
		a.nodes = append(a.nodes, n)
	}
}

func (a *automaton) literal(text string) {
	for _, r := range text {
		a.add(node{char: a.fold(r), shown: r})
	}
}

// shape adds one way for the current set to match.
func (a *automaton) shape(body func()) {
	a.starts = append(a.starts, int32(len(a.nodes)))
	a.literal(a.lead)
	body()
	a.add(node{op: accept})
}

// anyBetween adds any text, with literal text on both sides.
func (a *automaton) anyBetween(before, after string) {
	a.literal(before)
	a.add(node{op: anyText})
	a.literal(after)
}

// maybeBetween adds what [automaton.anyBetween] does, or nothing. Its arguments are ASCII.
func (a *automaton) maybeBetween(before, after string) {
	a.add(node{op: fork, skip: int32(len(before) + len(after) + 2)})
	a.anyBetween(before, after)
}

func (a *automaton) wildcard(w wildcard, star op) {
	for i, text := range w {
		if i > 0 {
			a.add(node{op: star})
		}
		a.literal(text)
	}
}

func (k kind) fold(r rune) rune {
	if k.isPath {
		return unicode.ToLower(r)
	}
	return r
}

// state is where the patterns are after some text.
type state struct {
	nodes []int32
	word  wordSoFar
	from  int // The state before it.
	char  rune
	free  bool
}

// wordSoFar is all that decides whether a member may end or go on to another word.
type wordSoFar uint8

const (
	emptyWord wordSoFar = iota
	oneDot
	twoDots
	properWord
)

// search finds a shortest member, breadth first. Its outline has [free] where any letter might do.
func (a *automaton) search() (member, outline string, found Answer) {
	if len(a.nodes) == mostNodes {
		return "", "", NotProven
	}
	a.seen, a.round = make([]int32, len(a.nodes)), 1
	var first state
	for _, start := range a.starts {
		first.nodes = a.reach(first.nodes, start)
	}
	if a.isPath {
		first.word = properWord
	}
	a.queue = append(a.queue, first)
	var key []byte
	var chars []rune
	for at := 0; at < len(a.queue); at++ {
		switch hopeless, accepts := a.judge(a.queue[at]); {
		case hopeless:
			continue
		case accepts:
			member, outline = spell(a.queue, at)
			return member, outline, Yes
		}
		var isOpen bool
		chars, isOpen = a.nextChars(chars[:0], a.queue[at].nodes)
		for i, r := range chars {
			if a.steps += int32(len(a.queue[at].nodes)); a.steps > mostSteps {
				return "", "", NotProven
			}
			next, ok := a.step(a.queue[at], r)
			key = append(key[:0], byte(next.word))
			for _, n := range next.nodes {
				key = binary.LittleEndian.AppendUint16(key, uint16(n))
			}
			if ok && !a.known[string(key)] {
				next.from, next.free = at, isOpen && i == 0
				a.known[string(key)], a.queue = true, append(a.queue, next)
			}
		}
	}
	return "", "", No
}

// reach adds a node to a state, with all that follow it without a character.
func (a *automaton) reach(nodes []int32, i int32) []int32 {
	for ; a.seen[i] != a.round; i++ {
		a.seen[i] = a.round
		switch n := &a.nodes[i]; n.op {
		case fork:
			nodes = a.reach(nodes, i+n.skip)
		case inWord, anyText:
			nodes = append(nodes, i)
		default:
			return append(nodes, i)
		}
	}
	return nodes
}

// judge says whether no text that goes on from a state can be an example, and whether this one is.
func (a *automaton) judge(s state) (hopeless, accepts bool) {
	var alive, accepted uint
	refused := false
	for _, i := range s.nodes {
		switch n := &a.nodes[i]; {
		case int(n.set) < a.wanted:
			alive |= 1 << n.set
			if n.op == accept {
				accepted |= 1 << n.set
			}
		case n.op == anyText && a.nodes[i+1].op == accept:
			return true, false
		case n.op == accept:
			refused = true
		}
	}
	all := uint(1)<<a.wanted - 1
	return alive != all, accepted == all && !refused && s.word == properWord
}

// nextChars lists one of each sort of character that the nodes can tell apart. If the first set is
// open to more than its literals, the first character is one that no literal names.
func (a *automaton) nextChars(chars []rune, nodes []int32) (_ []rune, isOpen bool) {
	isOpen = slices.ContainsFunc(nodes, func(i int32) bool {
		return a.nodes[i].set == 0 && a.nodes[i].op != literal && a.nodes[i].op != accept
	})
	note := func(r rune) {
		if r = a.fold(r); !slices.Contains(chars, r) {
			chars = append(chars, r)
		}
	}
	for _, i := range nodes {
		if n := &a.nodes[i]; n.op == literal && (isOpen || n.set == 0) {
			note(n.char)
		}
	}
	if !isOpen {
		return chars, false
	}
	other := 'x'
	for slices.Contains(chars, other) || !unicode.IsLower(other) {
		other++
	}
	chars = slices.Insert(chars, 0, other)
	if a.separator > 0 {
		note(a.separator)
	}
	for _, i := range nodes {
		if class := a.nodes[i].class; class != nil {
			for _, r := range *class {
				note(r)
				note(r + 1)
			}
			for r := '~'; r >= ' '; r-- {
				note(r)
			}
		}
	}
	return chars, true
}

// step reads a character. It fails if no member in its plain spelling goes on like that.
func (a *automaton) step(s state, r rune) (state, bool) {
	next := state{nodes: make([]int32, 0, len(s.nodes)+2), word: properWord, char: r}
	switch {
	case r == a.separator && s.word != properWord:
		return next, false
	case r == a.separator:
		next.word = emptyWord
	case r == '.' && a.isPath:
		next.word = min(s.word+1, properWord)
	}
	a.round++
	for _, i := range slices.Backward(s.nodes) {
		switch n := &a.nodes[i]; {
		case n.op == literal && n.char == r:
			next.nodes, next.char = a.reach(next.nodes, i+1), n.shown
		case n.op == anyText, n.op == inWord && r != a.separator:
			next.nodes = a.reach(next.nodes, i)
		case n.op == oneChar && r != a.separator && (n.class == nil || inClass(*n.class, r)):
			next.nodes = a.reach(next.nodes, i+1)
		}
	}
	slices.Sort(next.nodes)
	return next, true
}

func inClass(class string, r rune) bool {
	matched, _ := path.Match(class, string(r)) // Its segment is well formed.
	return matched
}

func spell(queue []state, at int) (member, outline string) {
	var chars, outlined []rune
	for ; at > 0; at = queue[at].from {
		chars, outlined = append(chars, queue[at].char), append(outlined, queue[at].char)
		if queue[at].free {
			outlined[len(outlined)-1] = free
		}
	}
	slices.Reverse(chars)
	slices.Reverse(outlined)
	return string(chars), string(outlined)
}
