// Picture draws a terminal screen, given on standard input with its escape sequences, as SVG.
// docs/picture.sh uses it.
package main

import (
	"fmt"
	"html"
	"image/color"
	"io"
	"log"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"
)

const (
	cellWidth, cellHeight, margin = 9, 18, 14
	paper, ink                    = "#18181c", "#dcdcdc"
)

func main() {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	text := strings.TrimSuffix(string(input), "\n")
	width := 0
	for line := range strings.Lines(text) {
		width = max(width, ansi.StringWidth(line))
	}
	screen := cellbuf.NewBuffer(width, cellbuf.Height(text))
	cellbuf.SetContent(screen, text)

	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15" xml:space="preserve">`+"\n",
		width*cellWidth+2*margin, screen.Height()*cellHeight+2*margin)
	fmt.Printf(`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", paper)
	for y := range screen.Height() {
		for start := 0; start < width; {
			style, end, run := screen.Cell(start, y).Style, start, ""
			for ; end < width && screen.Cell(end, y).Style.Equal(&style); end++ {
				run += screen.Cell(end, y).String()
			}
			draw(run, style, margin+start*cellWidth, margin+y*cellHeight, (end-start)*cellWidth)
			start = end
		}
	}
	fmt.Println("</svg>")
}

// draw writes a run of cells. Its length is fixed, so the columns line up in any font.
func draw(run string, style cellbuf.Style, x, y, width int) {
	front, back := hex(style.Fg, ink), hex(style.Bg, paper)
	if style.Attrs&cellbuf.ReverseAttr != 0 {
		front, back = back, front
	}
	if back != paper {
		fmt.Printf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", x, y, width, cellHeight, back)
	}
	var look string
	if style.Attrs&cellbuf.BoldAttr != 0 {
		look = ` font-weight="bold"`
	}
	if style.Attrs&cellbuf.StrikethroughAttr != 0 {
		look += ` text-decoration="line-through"`
	} else if style.UlStyle != cellbuf.NoUnderline {
		look += ` text-decoration="underline"`
	}
	if strings.TrimSpace(run) != "" {
		fmt.Printf(`<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n", x, y+cellHeight-4, width, front, look, html.EscapeString(run))
	}
}

func hex(c color.Color, unset string) string {
	if c == nil {
		return unset
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
