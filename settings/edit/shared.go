package edit

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/settings"
)

// ErrShared means that an edit would put a credential where other people get it.
var ErrShared = errors.New("is shared with everyone who has the project, and this would put a credential in it")

// Check refuses a plan that adds a credential to a shared file, wherever the text came from.
// [Plan.Apply] calls it, so others need to only if they want the refusal sooner.
func (p *Plan) Check() error {
	for _, file := range p.Files {
		if file.gainsCredential() && file.isShared() {
			return fmt.Errorf("%s %w: use a variable in its place", filepath.Base(file.Path), ErrShared)
		}
	}
	return nil
}

// gainsCredential lets a file that holds a credential already be edited, and be rid of it.
func (f File) gainsCredential() bool {
	checked := map[string]bool{}
	for _, span := range secret.Find(f.After) {
		value := f.After[span.Start:span.End]
		if !checked[value] && strings.Count(f.After, value) > strings.Count(f.Before, value) {
			return true
		}
		checked[value] = true
	}
	return false
}

// isShared is true of any file but the user's own settings, and local ones that git does not track.
func (f File) isShared() bool {
	return f.scope != rules.User && (f.scope != rules.Local || settings.LocalIsTracked(f.project()))
}
