package settings

import (
	"maps"
	"slices"

	"gatewalk/rules"
)

// Cache lets loads for many folders of one host share what does not depend on the folder:
// ~/.claude.json, and the managed and user settings. It does not see later edits to those, so make
// one for each question. The zero value is empty, and it is not safe for concurrent use.
type Cache struct {
	state  *stateFile
	shared map[sharedKey]sharedSources
}

// sharedKey is a scope, with all in a query that bears on how it is read.
type sharedKey struct {
	scope                      rules.Scope
	draft, hostPolicy, leftOut string
}

type sharedSources struct {
	sources  []*rules.Source
	settings []*document
}

// share runs read, which adds sources to the load, unless the cache has what it added before.
func (l *loader) share(key sharedKey, read func() error) error {
	if l.Cache == nil {
		return read()
	}
	if known, ok := l.Cache.shared[key]; ok {
		l.sources, l.settings = append(l.sources, known.sources...), append(l.settings, known.settings...)
		return nil
	}
	sources, settings := len(l.sources), len(l.settings)
	if err := read(); err != nil {
		return err
	}
	if l.Cache.shared == nil {
		l.Cache.shared = map[sharedKey]sharedSources{}
	}
	l.Cache.shared[key] = sharedSources{slices.Clone(l.sources[sources:]), slices.Clone(l.settings[settings:])}
	return nil
}

func (l *loader) managedKey() sharedKey {
	key := sharedKey{scope: rules.Managed, hostPolicy: l.Launch.HostPolicy}
	if l.Managed != "" {
		key.draft = l.host.abs(l.Managed)
	}
	return key
}

// Projects lists the folders that ~/.claude.json knew at the first load, as the client spells them.
func (c *Cache) Projects() []string {
	if c.state == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(c.state.projects))
}
