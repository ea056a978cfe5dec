package edit

var LineEdits = lineEdits
