package settings

import (
	"fmt"
	"path"
	"slices"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

// LoadShared reads the policy that a newcomer gets with a trusted clone: without user, local or managed
// settings, the environment, or anything that the client has recorded. It fails if a flag or a link
// leads to rules that a clone would not have.
func LoadShared(host Host, query Query) (*rules.Policy, error) {
	files := newFiles(host)
	dir, root := host.startDir(files), host.projectRoot()
	locals := []string{path.Join(dir, localFile), path.Join(root, localFile)}
	p, err := Load(host.asNewcomer(root, &query).Overlay(nil, host.native(locals[0]), host.native(locals[1])), query)
	if err != nil {
		return nil, err
	}
	for _, source := range p.Sources() {
		if source.File == "" || !slices.ContainsFunc(source.Rules, func(rule *rules.Rule) bool { return p.Status(rule).Active() }) {
			continue
		}
		if !pattern.IsUnder(files.real(host.abs(source.File)), root) {
			return nil, fmt.Errorf("the rules of %s lie outside the project, so other machines would not have them", p.Place().Short(source.File))
		}
	}
	return p, nil
}

// LocalIsTracked reports whether git tracks the local settings of a folder on this machine, so that
// everyone with the repository has them.
func LocalIsTracked(dir string) bool {
	host, err := System(dir)
	return err == nil && host.tracksLocal(host.abs(dir))
}
