package history

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"gatewalk/rules/pattern"
)

const (
	// settleTime gathers the many small writes of one turn into one notice.
	settleTime = 150 * time.Millisecond
	// liveAge is how lately a session's folder must have changed for its subagents to be followed.
	liveAge = 24 * time.Hour
)

// Follow tells of each change to a project's transcripts, or to the files that also lists at the time,
// until ctx is done, and then closes the channel. It waits for the operating system's word, and does
// nothing in between.
func (s Store) Follow(ctx context.Context, project string, also func() []string) (<-chan struct{}, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := s.watch(watcher, project); err != nil {
		watcher.Close()
		return nil, err
	}
	changes := make(chan struct{}, 1)
	renew := func(grown bool) {
		if grown {
			_ = s.watch(watcher, project) // What is already watched stays so.
		}
		for _, name := range also() {
			_ = watcher.Add(name) // It may be gone already.
		}
	}
	renew(false)
	go func() {
		defer close(changes)
		defer watcher.Close()
		s.relay(ctx, watcher, renew, changes)
	}()
	return changes, nil
}

func (s Store) relay(ctx context.Context, watcher *fsnotify.Watcher, renew func(grown bool), changes chan<- struct{}) {
	var settled <-chan time.Time
	grown := false
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-watcher.Events:
			// A folder above the store is watched only to see the store appear.
			isOnTheWay := pattern.IsUnder(event.Name, s.Path) || pattern.IsUnder(s.Path, event.Name)
			if !isOnTheWay && pattern.IsUnder(s.Path, filepath.Dir(event.Name)) || event.Op == fsnotify.Chmod {
				continue
			}
			grown = grown || event.Has(fsnotify.Create)
		case <-watcher.Errors: // Events were lost, so anything may have changed.
			grown = true
		case <-settled:
			renew(grown)
			settled, grown = nil, false
			select {
			case changes <- struct{}{}:
			default:
			}
			continue
		}
		if settled == nil {
			settled = time.After(settleTime)
		}
	}
}

// watch adds the folders in which a live session can write, and in which new ones can appear.
func (s Store) watch(watcher *fsnotify.Watcher, project string) error {
	nearest := s.Path
	for _, err := os.Stat(nearest); err != nil && nearest != filepath.Dir(nearest); _, err = os.Stat(nearest) {
		nearest = filepath.Dir(nearest)
	}
	if err := watcher.Add(nearest); err != nil {
		return err
	}
	return s.walk(project, func(name string, entry fs.DirEntry) {
		if entry.IsDir() && (name == entry.Name() || time.Since(modified(entry)) < liveAge) {
			_ = watcher.Add(filepath.Join(s.Path, name)) // A folder may vanish at any moment, which costs only its own changes.
		}
	})
}
