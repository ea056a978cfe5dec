package explore

// part is a band of the screen whose height can vary.
type part int

const (
	fieldPart part = iota
	headlinePart
	reasonPart
	caveatsPart
	lanesPart
	stepsPart
	rowsPart // The list and the source, with their borders.
	tipPart
	moreTipPart // The rest of a tip that the user has not asked for.
	modesPart
	gapAboveLanes
	gapBelowLanes
	parts
)

// heights holds a number of lines for each part.
type heights [parts]int

// grant raises a part to a height, if the part has that much to show and the lines are there.
type grant struct {
	part part
	upTo int
	// whole is for a step that is no use by halves, such as a pane's border.
	whole bool
}

const unlimited = 1 << 20

// grants is the order in which a growing window is spent: the answer first, and air last.
var grants = []grant{
	{fieldPart, 1, false}, {headlinePart, 1, false}, {reasonPart, 2, false}, {caveatsPart, 1, false},
	{lanesPart, 2, true}, {rowsPart, 4, true}, {modesPart, 3, true}, {tipPart, 2, false}, {fieldPart, 3, true},
	{caveatsPart, 2, false}, {reasonPart, 3, false}, {lanesPart, 4, false}, {rowsPart, 5, false},
	{reasonPart, 4, false}, {tipPart, 4, false}, {gapAboveLanes, 1, false}, {rowsPart, 7, false},
	{caveatsPart, 6, false}, {lanesPart, 9, false}, {tipPart, 8, false}, {gapBelowLanes, 1, false},
	{reasonPart, 8, false}, {rowsPart, 12, false}, {moreTipPart, 3, false},
	{caveatsPart, unlimited, false}, {lanesPart, unlimited, false}, {stepsPart, unlimited, true}, {rowsPart, 20, false},
}

// allot shares a height among the parts, given how much each would like.
func allot(wanted heights, height int) heights {
	var given heights
	for _, g := range grants {
		more := min(g.upTo, wanted[g.part]) - given[g.part]
		lacksBorder := g.part == rowsPart && given[g.part] == 0 && height < 3
		if more <= 0 || g.whole && more > height || lacksBorder {
			continue
		}
		more = min(more, height)
		given[g.part] += more
		height -= more
	}
	return given
}
