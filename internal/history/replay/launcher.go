package replay

// InFile spells what a correction adds for the workflow or script that started the run, and names
// the place for it. It reports false if no file did, or if that file cannot say it.
func (d *Diagnosis) InFile(c Correction) (text, place string, ok bool) {
	if c.Args == nil || d.refused[0].Policy.Launch().From == nil {
		return "", "", false
	}
	first := &d.refused[0]
	return first.Policy.Launch().From.Spell(c.Args[len(first.knownArgs()):])
}
