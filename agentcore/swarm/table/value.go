package table

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// The units that amounts are converted to.
const (
	unitPercent = "%"
	unitBytes   = "bytes"
	unitSeconds = "seconds"
)

var secondsIn = map[string]float64{
	"ms": 0.001, "s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3600, "hour": 3600, "d": 86400, "day": 86400,
	"week": 7 * 86400, "month": 30 * 86400, "year": 365 * 86400,
}

var (
	amountPattern = regexp.MustCompile(`^(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?(%|per cent|\pL*)$`)
	durationPart  = regexp.MustCompile(`^(?:up )?(\d+ ?\pL+)(?:,| and)? ?(\d.*)$`)
)

// parseAmount reads a value such as "41%", "1.5 GiB" or "3 days, 4 hours".
func parseAmount(value string) (amount float64, unit string, ok bool) {
	if parts := durationPart.FindStringSubmatch(value); parts != nil {
		first, firstUnit, _ := parseAmount(parts[1])
		rest, restUnit, _ := parseAmount(parts[2])
		return first + rest, unitSeconds, firstUnit == unitSeconds && restUnit == unitSeconds
	}
	match := amountPattern.FindStringSubmatch(strings.TrimPrefix(value, "up "))
	if match == nil {
		return 0, "", false
	}
	amount, _ = strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64) // the pattern has checked it
	if match[2] == "m" {                                                      // megabytes have a capital
		return amount * secondsIn["min"], unitSeconds, true
	}
	unit = strings.ToLower(match[2])
	singular := cmp.Or(strings.TrimSuffix(unit, "s"), unit)
	if seconds := cmp.Or(secondsIn[unit], secondsIn[singular]); seconds != 0 {
		return amount * seconds, unitSeconds, true
	}
	if size, err := humanize.ParseBytes("1" + strings.Replace(singular, "byte", "b", 1)); err == nil && unit != "" {
		return amount * float64(size), unitBytes, true
	}
	if unit == "percent" || unit == "per cent" {
		return amount, unitPercent, true
	}
	return amount, singular, true
}

// amounts reads a column in which most values are amounts of one unit. Any other value, and an empty one, gives NaN.
func amounts(values []string) (all []float64, unit string, ok bool) {
	counts, filled := map[string]int{}, 0
	for _, value := range values {
		if _, itsUnit, isAmount := parseAmount(value); isAmount {
			counts[itsUnit]++
		}
		if value != "" {
			filled++
		}
	}
	for _, other := range slices.Sorted(maps.Keys(counts)) {
		if unit == "" || counts[other] > counts[unit] {
			unit = other
		}
	}
	read := 0
	for _, value := range values {
		amount, itsUnit, isAmount := parseAmount(value)
		if !isAmount || itsUnit != unit && itsUnit != "" {
			all = append(all, math.NaN())
			continue
		}
		all = append(all, amount)
		read++
	}
	if 2*read <= filled {
		return nil, "", false
	}
	return all, unit, true
}

// orderOf returns the comparison that suits a column.
func orderOf(values []string) func(a, b string) int {
	numbers, _, ok := amounts(values)
	if !ok {
		return compareNatural
	}
	amountOf := map[string]float64{}
	for i, value := range values {
		amountOf[value] = numbers[i]
	}
	return func(a, b string) int {
		if math.IsNaN(amountOf[a]) && math.IsNaN(amountOf[b]) {
			return compareNatural(a, b)
		}
		return cmp.Compare(amountOf[a], amountOf[b])
	}
}

var negative = regexp.MustCompile(`\b(?:not|no|inactive|failed|stopped|dead|down|disabled|missing|expired)\b|n['’]t\b`)

var digits = regexp.MustCompile(`\d+`)

// compareNatural puts web2 before web10, and 1.9.0 before 1.10.0.
func compareNatural(a, b string) int {
	pad := func(number string) string { return strings.Repeat("0", max(0, 20-len(number))) + number }
	return cmp.Compare(digits.ReplaceAllStringFunc(strings.ToLower(a), pad), digits.ReplaceAllStringFunc(strings.ToLower(b), pad))
}

// outliers marks the values of a column that stand out. Measurements differ a little by nature, so they
// must be far from the others. Any other value, such as a version, stands out if most hosts share another.
func outliers(values []string) []bool {
	numbers, unit, numeric := amounts(values)
	if unit == unitPercent || unit == unitBytes || unit == unitSeconds {
		return oddAmounts(values, numbers)
	}
	keys := make([]string, len(values))
	for i, value := range values {
		keys[i] = strings.ToLower(value)
		if numeric && unit != "" && !math.IsNaN(numbers[i]) {
			keys[i] = strconv.FormatFloat(numbers[i], 'g', -1, 64)
		}
	}
	usual, found := majority(keys)
	if !found && numeric {
		return oddAmounts(values, numbers)
	}
	if !found { // "running" and "running normally" differ less from each other than from "not running"
		for i, key := range keys {
			if key != "" {
				keys[i] = strconv.FormatBool(negative.MatchString(key))
			}
		}
		usual, found = majority(keys)
	}
	marks := make([]bool, len(keys))
	for i, key := range keys {
		marks[i] = found && key != "" && key != usual
	}
	return marks
}

// majority returns the key shared by at least half of the non-empty keys, unless there is a tie.
func majority(keys []string) (usual string, found bool) {
	counts, total := map[string]int{}, 0
	for _, key := range keys {
		if key != "" {
			counts[key]++
			total++
		}
	}
	for key, count := range counts {
		if 2*count > total || 2*count == total && len(counts) > 2 {
			return key, true
		}
	}
	return "", false
}

// oddAmounts marks the amounts that are far from the others, and the values that are not amounts.
func oddAmounts(values []string, numbers []float64) []bool {
	marks := farFromMedian(numbers)
	for i, value := range values {
		marks[i] = marks[i] || value != "" && math.IsNaN(numbers[i])
	}
	return marks
}

// farFromMedian marks the numbers that are five typical deviations from the median, and differ from it by over a quarter.
func farFromMedian(numbers []float64) []bool {
	const deviations, share, enough = 5, 0.25, 3
	marks := make([]bool, len(numbers))
	known := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
	if len(known) < enough {
		return marks
	}
	middle := median(known)
	for i, n := range known {
		known[i] = math.Abs(n - middle)
	}
	typical := median(known)
	for i, n := range numbers {
		distance := math.Abs(n - middle)
		marks[i] = distance > deviations*typical && distance > share*max(math.Abs(n), math.Abs(middle))
	}
	return marks
}

// median returns the median. It sorts numbers in place.
func median(numbers []float64) float64 {
	slices.Sort(numbers)
	return (numbers[(len(numbers)-1)/2] + numbers[len(numbers)/2]) / 2
}
