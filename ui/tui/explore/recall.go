package explore

import (
	"slices"
	"strings"
)

// recall holds the calls typed since the app started, for the arrow keys. They are never saved.
type recall struct {
	calls []string // Oldest first.
	back  int      // How far back the field is; 0 is what was being typed.
	draft string
}

// keep makes a text the latest call.
func (r *recall) keep(text string) {
	if strings.TrimSpace(text) != "" {
		r.calls = append(slices.DeleteFunc(r.calls, func(call string) bool { return call == text }), text)
	}
	r.stop()
}

func (r *recall) stop()          { r.back = 0 }
func (r *recall) browsing() bool { return r.back > 0 }

// earlier returns the call before the one in the field, or that one if there is none.
func (r *recall) earlier(text string) string {
	for back := r.back + 1; back <= len(r.calls); back++ {
		if call := r.calls[len(r.calls)-back]; call != text {
			if !r.browsing() {
				r.draft = text
			}
			r.back = back
			return call
		}
	}
	return text
}

// later returns the call after the one in the field, and at last what was being typed.
func (r *recall) later() string {
	if r.back--; r.back == 0 || r.back == 1 && r.calls[len(r.calls)-1] == r.draft {
		r.stop()
		return r.draft
	}
	return r.calls[len(r.calls)-r.back]
}
