package raster

import (
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/shaping"
)

// ligatureFeatures are the OpenType features in which fonts keep their ligatures.
var ligatureFeatures = [...]string{"calt", "liga", "clig"}

// features lists the OpenType features that are switched on or off. Each tag appears once.
type features []shaping.FontFeature

// parseFeatures reads Options.Features, which overrule Options.Ligatures.
func parseFeatures(options Options) features {
	var all features
	set := func(tag ot.Tag, value uint32) {
		all = slices.DeleteFunc(all, func(f shaping.FontFeature) bool { return f.Tag == tag })
		all = append(all, shaping.FontFeature{Tag: tag, Value: value})
	}
	for _, name := range ligatureFeatures {
		if options.Ligatures {
			set(ot.MustNewTag(name), 1)
		} else {
			set(ot.MustNewTag(name), 0)
		}
	}
	// Registered tags are in lower case. Some fonts also have their own, in capitals.
	text := options.Features + " " + strings.ToLower(options.Features)
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if feature, err := harfbuzz.ParseFeature(word); err == nil {
			set(feature.Tag, feature.Value)
		}
	}
	return all
}

func (f features) isOn(tag ot.Tag) bool {
	return slices.ContainsFunc(f, func(feature shaping.FontFeature) bool { return feature.Tag == tag && feature.Value != 0 })
}

// substitutions returns the font's rules that the features switch on.
// contextual holds those that depend on a glyph's neighbours. single reports whether there are also rules for single glyphs.
func (f features) substitutions(from *font.Font) (contextual []tables.GSUBLookup, single bool) {
	seen := map[uint16]bool{}
	for _, feature := range from.GSUB.Features {
		if !f.isOn(feature.Tag) {
			continue
		}
		for _, index := range feature.LookupListIndices {
			if seen[index] || int(index) >= len(from.GSUB.Lookups) {
				continue
			}
			seen[index] = true
			for _, rule := range from.GSUB.Lookups[index].Subtables {
				switch rule.(type) {
				case tables.SingleSubs, tables.AlternateSubs:
					single = true
				default:
					contextual = append(contextual, rule)
				}
			}
		}
	}
	return contextual, single
}
