package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a small server may have no zones of its own

	"github.com/robfig/cron/v3"
)

const (
	maxWhen  = 500
	allHours = 1<<24 - 1
)

// Timing says when a job is due. It never changes, and so is safe for concurrent use.
type Timing struct {
	zone *time.Location
	// Either wall holds clock times, computed without daylight saving changes, or every is a real-time interval.
	wall  *cron.SpecSchedule
	every time.Duration
}

// Presets are examples of all the plain forms that ParseTiming takes.
func Presets() []string {
	return []string{
		"every 15 minutes", "hourly", "every 6 hours", "daily at 03:00", "weekdays at 08:00", "mondays at 08:00", "monthly on 1 at 03:00",
	}
}

// ParseTiming takes a cron expression or a preset, and the name of a time zone, which is empty for this computer's.
func ParseTiming(when, zone string) (t Timing, err error) {
	t.zone = time.Local
	if strings.TrimSpace(zone) != "" {
		if t.zone, err = time.LoadLocation(strings.TrimSpace(zone)); err != nil {
			return t, fmt.Errorf("%.80q is no time zone that this computer knows; write one as Europe/Berlin or UTC is", zone)
		}
	}
	if len(when) > maxWhen {
		return t, fmt.Errorf("the schedule is longer than %d characters; use ranges, as in 1-5", maxWhen)
	}
	words := strings.Fields(strings.ToLower(when))
	t.every, words, err = translate(words)
	if err == nil && t.every == 0 {
		t.wall, err = parseCron(words)
	}
	if err != nil {
		return t, fmt.Errorf("%q is no schedule: %w. Write a cron expression such as 30 2 * * 1-5, or a preset such as %s",
			when, err, "daily at 03:00")
	}
	if t.Next(time.Now()).IsZero() {
		return t, fmt.Errorf("%q never comes; check its day and its month", when)
	}
	return t, nil
}

func parseCron(fields []string) (*cron.SpecSchedule, error) {
	switch {
	case len(fields) == 1 && strings.HasPrefix(fields[0], "@"):
	case len(fields) != 5:
		return nil, errors.New("it is no preset, and lacks the five fields of cron")
	case strings.Contains(fields[0], "="):
		return nil, errors.New("the time zone has a place of its own")
	default:
		fields = append(fields[:4:4], sundayAsZero(fields[4]))
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return nil, err
	}
	wall := parsed.(*cron.SpecSchedule) // only @every gives another, and that has two words
	wall.Location = time.UTC
	if wall.Minute == 0 || wall.Hour == 0 {
		return nil, errors.New("a field holds only commas") // the library would search for years, minute by minute
	}
	return wall, nil
}

// sundayAsZero lets the week end on 7, as crontabs may and the library does not.
func sundayAsZero(field string) string {
	parts := strings.Split(field, ",")
	for i, part := range parts {
		switch from, to, _ := strings.Cut(part, "-"); {
		case from == "7" && (to == "" || to == "7"):
			parts[i] = "0"
		case to == "7" || to == "sun" && from != "sun" && from != "0":
			parts[i] = from + "-6,0"
		}
	}
	return strings.Join(parts, ",")
}

// translate turns a preset into cron's fields, or into a span. Other words come back as they are.
func translate(words []string) (every time.Duration, fields []string, err error) {
	if len(words) == 0 {
		return 0, nil, errors.New("it is empty")
	}
	minute, hour := "0", "0"
	head, clock, timed := strings.Cut(strings.Join(words, " "), " at ")
	if timed {
		at, err := parseClock(strings.ReplaceAll(clock, " ", ""))
		if err != nil {
			return 0, nil, err
		}
		minute, hour = strconv.Itoa(at.Minute()), strconv.Itoa(at.Hour())
	}
	on := func(day, weekday string) (time.Duration, []string, error) {
		return 0, []string{minute, hour, day, "*", weekday}, nil
	}
	switch head {
	case "daily", "every day":
		return on("*", "*")
	case "weekdays", "every weekday":
		return on("*", "1-5")
	case "weekends":
		return on("*", "0,6")
	case "weekly", "every week":
		return on("*", "1")
	case "monthly", "every month":
		return on("1", "*")
	}
	if day, ok := strings.CutPrefix(head, "monthly on "); ok {
		return on(strings.TrimRight(strings.TrimPrefix(day, "the "), "stndrh"), "*")
	}
	for day := range time.Weekday(7) {
		if name := strings.ToLower(day.String()); slices.Contains([]string{name, name + "s", "every " + name, "weekly on " + name}, head) {
			return on("*", strconv.Itoa(int(day)))
		}
	}
	if head == "hourly" {
		head = "every hour"
	}
	if span, ok := strings.CutPrefix(strings.TrimPrefix(head, "@"), "every "); ok && !timed {
		return translateSpan(span)
	}
	return 0, words, nil
}

func parseClock(clock string) (time.Time, error) {
	for _, layout := range []string{"15:04", "3:04pm", "3pm", "15"} {
		if at, err := time.Parse(layout, clock); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is no time of day", clock)
}

// translateSpan turns an interval into cron fields if it divides the hour or the day evenly.
func translateSpan(span string) (time.Duration, []string, error) {
	units := strings.NewReplacer(" ", "", "seconds", "s", "second", "s", "minutes", "m", "minute", "m", "hours", "h", "hour", "h")
	short := units.Replace(span)
	if len(short) == 1 {
		short = "1" + short
	}
	every, err := time.ParseDuration(short)
	switch {
	case err != nil || every < time.Second || every%time.Second != 0:
		return 0, nil, errors.New("after “every” comes a whole number of seconds, minutes or hours")
	case every%time.Minute == 0 && time.Hour%every == 0:
		return 0, []string{fmt.Sprint("*/", int(every.Minutes())), "*", "*", "*", "*"}, nil
	case every%time.Hour == 0 && 24*time.Hour%every == 0:
		return 0, []string{"0", fmt.Sprint("*/", int(every.Hours())), "*", "*", "*"}, nil
	}
	return every, nil, nil
}

// Next returns the first time after the given one, in the timing's zone, or zero if there is none within five years.
//
// When clocks go forward, a time that they skip comes at that moment. When they go back, a time comes only once.
// A timing for every hour of the day just follows real time.
func (t Timing) Next(after time.Time) time.Time {
	after = after.Truncate(time.Second)
	if t.every > 0 {
		span := int64(t.every / time.Second)
		return time.Unix((after.Unix()/span+1)*span, 0).In(t.zone)
	}
	// Each round looks at one stretch in which the zone's offset stays the same.
	for {
		first := after.Add(time.Second).In(t.zone)
		start, end := first.ZoneBounds()
		if !end.IsZero() && !end.After(first) { // Go ends a leap year's last stretch a day early
			end = first.Add(24 * time.Hour)
		}
		from := after.UTC().Add(offset(first))
		if last := start.Add(-time.Second); !start.IsZero() && t.wall.Hour&allHours != allHours {
			if seen := last.UTC().Add(offset(last)); first.Equal(start) || seen.After(from) {
				from = seen
			}
		}
		onClock := t.wall.Next(from)
		if onClock.IsZero() {
			return onClock
		}
		next := onClock.Add(-offset(first)).In(t.zone)
		if next.Before(first) {
			return first
		} else if end.IsZero() || next.Before(end) {
			return next
		}
		after = end.Add(-time.Second)
	}
}

func offset(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// Upcoming returns the next n times.
func (t Timing) Upcoming(after time.Time, n int) (times []time.Time) {
	for after = t.Next(after); len(times) < n && !after.IsZero(); after = t.Next(after) {
		times = append(times, after)
	}
	return times
}

// Show writes a time with its weekday and zone.
func Show(t time.Time) string {
	if t.Second() != 0 {
		return t.Format("Mon 2 Jan 2006 15:04:05 MST")
	}
	return t.Format("Mon 2 Jan 2006 15:04 MST")
}
