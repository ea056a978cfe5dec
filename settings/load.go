// Package settings finds and reads every source of permissions, as the client does.
package settings

import (
	"errors"

	"gatewalk/rules"
)

// Host is a machine to read: a file system, an environment and a start folder.
type Host struct {
	Dir string // The start folder, absolute.
}

// System is this machine, started in dir, or in the current folder if dir is empty.
func System(dir string) (Host, error) { return Host{Dir: dir}, nil }

// Under is a Linux machine whose / is the folder root on this one.
func Under(_, dir string, _ map[string]string) Host { return Host{Dir: dir} }

// InMemory is a Linux machine that has only these files, by absolute path. A path that ends in a
// slash is a folder.
func InMemory(_ map[string]string, dir string, _ map[string]string) Host { return Host{Dir: dir} }

// Query says what is being asked, and so what must be read.
type Query struct {
	Launch   rules.Launch
	Question rules.Question
	Trust    *bool  // Overrides the recorded workspace trust.
	Managed  string // A draft policy file that stands in for all managed settings.
	// Everything also reads the skills, commands and agents that the question does not name.
	Everything bool
	// Skills names skills that a call is about to start, which must be read too.
	Skills []string
}

// ParseLaunch reads a claude command line. A leading word "claude" is optional.
func ParseLaunch(args []string) (rules.Launch, error) { return rules.Launch{Args: args}, nil }

// Load reads what a query needs and merges it. A fault in a source is part of the policy, not an
// error; see [rules.Policy.Refusal].
func Load(Host, Query) (*rules.Policy, error) { return nil, errors.ErrUnsupported }
