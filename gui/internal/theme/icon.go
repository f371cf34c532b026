package theme

import (
	"image"
	"image/color"
	"math"

	"gioui.org/op"
)

// Icon names a line drawing. The zero Icon draws nothing.
type Icon uint8

// The icons.
const (
	IconMenu Icon = iota + 1
	IconPlus
	IconMinus
	IconClose
	IconCheck
	IconUp
	IconDown
	IconLeft
	IconRight
	IconSearch
	IconSettings
	IconCopy
	IconSplitRight
	IconSplitDown
	IconZoom
	IconBell
	IconBroadcast
	IconWarning
	IconInfo
	IconMore
	IconTerminal
	IconUndo
	IconFolder
	IconFile
	IconLink
	IconUpload
	IconDownload
	IconRefresh
	IconParent
	IconPause
	IconPlay
	IconStop
	IconHand
	IconBolt
	IconThought
	IconPencil
	IconPackage
	IconService
	IconGlobe
	IconShield
	IconPerson
	IconSteps
	IconUnpicked
	IconPicked
	iconSpinner // the first of SpinnerSteps drawings
)

// SpinnerSteps is the number of drawings in one turn of the spinner.
const SpinnerSteps = 8

// SpinnerIcon returns the spinner's drawing at a step.
func SpinnerIcon(step int) Icon { return iconSpinner + Icon(step%SpinnerSteps) }

// A stroke is a polyline, x and y in turn, on a grid of iconGrid units.
type stroke []float64

const (
	iconGrid    = 16
	strokeWidth = 1.2
)

func (i Icon) strokes() []stroke {
	frame := stroke{2.5, 3.5, 13.5, 3.5, 13.5, 12.5, 2.5, 12.5, 2.5, 3.5}
	dot := func(x, y float64) stroke { return arc(x, y, 0.3, 0, 360) }
	if i >= iconSpinner {
		from := float64(i-iconSpinner) * 360 / SpinnerSteps
		return []stroke{arc(8, 8, 5, from, from+260)}
	}
	return map[Icon][]stroke{
		IconMenu:   {{3, 4.5, 13, 4.5}, {3, 8.5, 13, 8.5}, {3, 12.5, 13, 12.5}},
		IconPlus:   {{8.5, 4.5, 8.5, 12.5}, {4.5, 8.5, 12.5, 8.5}},
		IconMinus:  {{4.5, 8.5, 12.5, 8.5}},
		IconClose:  {{5, 5, 11, 11}, {11, 5, 5, 11}},
		IconCheck:  {{4, 8.5, 6.8, 11.3, 12, 5}},
		IconUp:     {{4.5, 10, 8, 6.5, 11.5, 10}},
		IconDown:   {{4.5, 6.5, 8, 10, 11.5, 6.5}},
		IconLeft:   {{9.5, 4.5, 6, 8, 9.5, 11.5}},
		IconRight:  {{6.5, 4.5, 10, 8, 6.5, 11.5}},
		IconSearch: {arc(7, 7, 4, 0, 360), {10, 10, 13, 13}},
		IconSettings: {
			{2.5, 4.5, 8.5, 4.5}, arc(10.5, 4.5, 1.8, 0, 360), {12.5, 4.5, 13.5, 4.5},
			{2.5, 11.5, 3.5, 11.5}, arc(5.5, 11.5, 1.8, 0, 360), {7.5, 11.5, 13.5, 11.5},
		},
		IconCopy:       {{5.5, 5.5, 13.5, 5.5, 13.5, 13.5, 5.5, 13.5, 5.5, 5.5}, {2.5, 10.5, 2.5, 2.5, 10.5, 2.5}},
		IconSplitRight: {frame, {8.5, 3.5, 8.5, 12.5}},
		IconSplitDown:  {frame, {2.5, 8.5, 13.5, 8.5}},
		IconZoom:       {{9.5, 3.5, 12.5, 3.5, 12.5, 6.5}, {12.5, 3.5, 9, 7}, {6.5, 12.5, 3.5, 12.5, 3.5, 9.5}, {3.5, 12.5, 7, 9}},
		IconBell:       {arc(8, 6.5, 3.5, 180, 360), {4.5, 6.5, 4.5, 9.5, 3, 11.5, 13, 11.5, 11.5, 9.5, 11.5, 6.5}, {7, 13.5, 9, 13.5}},
		IconBroadcast:  {dot(8, 8), arc(8, 8, 3.2, -45, 45), arc(8, 8, 3.2, 135, 225), arc(8, 8, 6, -45, 45), arc(8, 8, 6, 135, 225)},
		IconWarning:    {{8.5, 2.5, 14.5, 13.5, 2.5, 13.5, 8.5, 2.5}, {8.5, 6.5, 8.5, 9.3}, {8.5, 11.5, 8.5, 11.5}},
		IconInfo:       {arc(8.5, 8.5, 6, 0, 360), {8.5, 8, 8.5, 11.5}, dot(8.5, 5.5)},
		IconMore:       {dot(3.5, 8.5), dot(8.5, 8.5), dot(13.5, 8.5)},
		IconTerminal:   {{3, 4.5, 6.5, 8, 3, 11.5}, {8.5, 11.5, 13, 11.5}},
		IconUndo:       {{6, 3.5, 3, 6.5, 6, 9.5}, {3, 6.5, 10, 6.5}, arc(10, 9.5, 3, -90, 90), {10, 12.5, 8, 12.5}},
		IconFolder:     {{1.5, 3.5, 6, 3.5, 7.5, 5.5, 14.5, 5.5, 14.5, 13.5, 1.5, 13.5, 1.5, 3.5}},
		IconFile:       {{3.5, 2.5, 9, 2.5, 12.5, 6, 12.5, 13.5, 3.5, 13.5, 3.5, 2.5}, {8.5, 2.5, 8.5, 6.5, 12.5, 6.5}},
		IconLink:       {{3.5, 13, 3.5, 10.5}, arc(7.5, 10.5, 4, 180, 270), {7.5, 6.5, 13, 6.5}, {10, 3.5, 13, 6.5, 10, 9.5}},
		IconUpload:     {{8.5, 10.5, 8.5, 3}, {5.5, 6, 8.5, 3, 11.5, 6}, {3.5, 11, 3.5, 13.5, 13.5, 13.5, 13.5, 11}},
		IconDownload:   {{8.5, 3, 8.5, 10.5}, {5.5, 7.5, 8.5, 10.5, 11.5, 7.5}, {3.5, 11, 3.5, 13.5, 13.5, 13.5, 13.5, 11}},
		IconRefresh:    {arc(8, 8.5, 4.8, 20, 325), {12.5, 3, 12.5, 6.5, 9, 6.5}},
		IconParent:     {{8.5, 13, 8.5, 4}, {4.5, 8, 8.5, 4, 12.5, 8}},
		IconPause:      {{6, 4, 6, 12}, {10, 4, 10, 12}},
		IconPlay:       {{5.5, 3.5, 12, 8, 5.5, 12.5, 5.5, 3.5}},
		IconStop:       {{4.5, 4.5, 11.5, 4.5, 11.5, 11.5, 4.5, 11.5, 4.5, 4.5}},
		IconHand: {
			{5.5, 10, 5.5, 3.5},
			{8, 7.5, 8, 2},
			{10.5, 7.5, 10.5, 2.8},
			{13, 5, 13, 10},
			arc(9, 10, 4, 0, 140),
			{5.9, 12.6, 2.8, 8.5},
		},
		IconBolt:     {{9.5, 2, 4, 9, 8, 9, 6.5, 14, 12, 7, 8, 7, 9.5, 2}},
		IconThought:  {arc(8, 6.5, 4, 120, 420), {6, 10, 6, 11.5, 10, 11.5, 10, 10}, {7, 13.5, 9, 13.5}},
		IconPencil:   {{3, 13, 3.7, 10, 10.8, 2.9, 13.1, 5.2, 6, 12.3, 3, 13}, {9.2, 4.5, 11.5, 6.8}},
		IconPackage:  {{8, 2, 13.5, 5, 13.5, 11, 8, 14, 2.5, 11, 2.5, 5, 8, 2}, {2.5, 5, 8, 8, 13.5, 5}, {8, 8, 8, 14}},
		IconService:  {arc(8.5, 8.8, 5, -50, 230), {8.5, 2.5, 8.5, 8}},
		IconGlobe:    {arc(8, 8.5, 5.5, 0, 360), {2.5, 8.5, 13.5, 8.5}, arc(13, 8.5, 7.4, 133, 227), arc(3, 8.5, 7.4, -47, 47)},
		IconShield:   {{8, 2, 13, 4, 13, 8, 11.5, 11.5, 8, 14, 4.5, 11.5, 3, 8, 3, 4, 8, 2}},
		IconPerson:   {arc(8, 5.5, 2.6, 0, 360), arc(8, 15, 5, 200, 340)},
		IconSteps:    {dot(3, 4.5), {6, 4.5, 13, 4.5}, dot(3, 8.5), {6, 8.5, 13, 8.5}, dot(3, 12.5), {6, 12.5, 13, 12.5}},
		IconUnpicked: {arc(8, 8.5, 5.5, 0, 360)},
		IconPicked:   {arc(8, 8.5, 5.5, 0, 360), arc(8, 8.5, 2.2, 0, 360), arc(8, 8.5, 1.2, 0, 360), dot(8, 8.5)},
	}[i]
}

// arc runs clockwise between two angles in degrees, counted from three o'clock.
func arc(x, y, radius, from, to float64) stroke {
	const segments = 20
	var s stroke
	for i := range segments + 1 {
		sin, cos := math.Sincos((from + (to-from)*float64(i)/segments) * math.Pi / 180)
		s = append(s, x+radius*cos, y+radius*sin)
	}
	return s
}

func (s stroke) distance(x, y float64) float64 {
	nearest := math.Inf(1)
	for ; len(s) >= 4; s = s[2:] {
		dx, dy, px, py := s[2]-s[0], s[3]-s[1], x-s[0], y-s[1]
		along := clamp((px*dx + py*dy) / max(dx*dx+dy*dy, 1e-9))
		nearest = min(nearest, math.Hypot(px-along*dx, py-along*dy))
	}
	return nearest
}

// DrawIcon paints an icon in a square of size pixels whose corner is at.
func (t *Theme) DrawIcon(ops *op.Ops, icon Icon, at image.Point, size int, fg color.NRGBA) {
	if icon == 0 || size <= 0 {
		return
	}
	key := spriteKey{size: image.Pt(size, size), icon: icon, fg: fg}
	scale := float64(size) / iconGrid
	var strokes []stroke
	s := t.sprite(key, func(x, y float64) color.RGBA {
		if strokes == nil {
			strokes = icon.strokes()
		}
		nearest := math.Inf(1)
		for _, s := range strokes {
			nearest = min(nearest, s.distance(x/scale, y/scale))
		}
		return t.stroked(fg, 0.5+(strokeWidth/2-nearest)*scale)
	})
	blit(ops, s, at, image.Rectangle{Min: at, Max: at.Add(key.size)})
}
