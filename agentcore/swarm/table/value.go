package table

import (
	"cmp"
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

var amountPattern = regexp.MustCompile(`^(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?(%|per cent|\pL*)$`)

// parseAmount reads a value such as "41%", "1.5 GiB" or "3 days".
func parseAmount(value string) (amount float64, unit string, ok bool) {
	match := amountPattern.FindStringSubmatch(strings.ToLower(value))
	if match == nil {
		return 0, "", false
	}
	amount, _ = strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64) // the pattern has checked it
	unit = match[2]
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

// amounts reads a column whose values all have one unit. An empty value gives NaN.
func amounts(values []string) (all []float64, unit string, ok bool) {
	for _, value := range values {
		if value == "" {
			all = append(all, math.NaN())
			continue
		}
		amount, itsUnit, isAmount := parseAmount(value)
		if !isAmount || itsUnit != "" && unit != "" && itsUnit != unit {
			return nil, "", false
		}
		all, unit = append(all, amount), cmp.Or(unit, itsUnit)
	}
	return all, unit, true
}

// orderOf returns the comparison that suits a column.
func orderOf(values []string) func(a, b string) int {
	if _, _, ok := amounts(values); !ok {
		return compareNatural
	}
	return func(a, b string) int {
		x, _, _ := parseAmount(a)
		y, _, _ := parseAmount(b)
		return cmp.Compare(x, y)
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
		return farFromMedian(numbers)
	}
	keys := make([]string, len(values))
	for i, value := range values {
		keys[i] = strings.ToLower(value)
		if numeric && unit != "" && value != "" {
			keys[i] = strconv.FormatFloat(numbers[i], 'g', -1, 64)
		}
	}
	usual, found := majority(keys)
	if !found && numeric {
		return farFromMedian(numbers)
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

// majority returns the key that at least half of those that are not empty have, if it has no equal.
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

// median sorts numbers.
func median(numbers []float64) float64 {
	slices.Sort(numbers)
	return (numbers[(len(numbers)-1)/2] + numbers[len(numbers)/2]) / 2
}
