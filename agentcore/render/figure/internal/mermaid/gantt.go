package mermaid

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

type gantt struct {
	dateFormat, axisFormat string
	excludes, includes     []string // days of the week, "weekends" and dates
	weekend                time.Weekday
	inclusive              bool // an end date is the last day of work
	section                string
	tasks                  []*task
}

type task struct {
	label, section, id string
	tags               []string
	from, to           string // as written
	start, end         time.Time
	shownEnd           time.Time // without the days off at its end
	known              bool
}

const day = 24 * time.Hour

func newGantt() *gantt { return &gantt{dateFormat: "YYYY-MM-DD", weekend: time.Saturday} }

var taskLine = pattern(`^(.+?)\s+:(.*)$|^([^:]+):(.*)$`)

func (g *gantt) read(statement string) error {
	word, rest := firstWord(statement)
	list := strings.Fields(strings.ToLower(strings.ReplaceAll(rest, ",", " ")))
	switch word {
	case "dateFormat":
		g.dateFormat = rest
	case "axisFormat":
		g.axisFormat = rest
	case "excludes":
		g.excludes = append(g.excludes, list...)
	case "includes":
		g.includes = append(g.includes, list...)
	case "weekend":
		if strings.EqualFold(rest, "friday") {
			g.weekend = time.Friday
		}
	case "inclusiveEndDates":
		g.inclusive = true
	case "section":
		g.section = clean(rest)
	case "todayMarker", "tickInterval", "weekday", "topAxis": // ignored: the axis is automatic, and a marker for today would go stale
	default:
		return g.readTask(statement)
	}
	return nil
}

func (g *gantt) readTask(statement string) error {
	m := taskLine().FindStringSubmatch(statement)
	if m == nil {
		return errUnread
	}
	t := &task{label: clean(m[1] + m[3]), section: g.section}
	var fields []string
	for field := range strings.SplitSeq(m[2]+m[4], ",") {
		field = strings.TrimSpace(field)
		if slices.Contains([]string{"done", "active", "crit", "milestone"}, field) {
			t.tags = append(t.tags, field)
		} else {
			fields = append(fields, field)
		}
	}
	switch len(fields) {
	case 1:
		t.to = fields[0]
	case 2:
		t.from, t.to = fields[0], fields[1]
	case 3:
		t.id = fields[0]
		t.from = fields[1]
		t.to = fields[2]
	default:
		return errUnread
	}
	g.tasks = append(g.tasks, t)
	if len(g.tasks) > maxItems {
		return errTooManyItems
	}
	return nil
}

// errWaits says that a task depends on one whose times are not yet known.
var errWaits = errors.New("depends on itself")

// schedule finds the times of all tasks. One may refer to a later one, so it takes several rounds.
func (g *gantt) schedule() error {
	for progress := true; progress; {
		progress = false
		for i, t := range g.tasks {
			if t.known {
				continue
			}
			err := g.place(i)
			if err != nil && !errors.Is(err, errWaits) {
				return fmt.Errorf("the task %.30q %w", t.label, err)
			}
			t.known = err == nil
			progress = progress || t.known
		}
	}
	if i := slices.IndexFunc(g.tasks, func(t *task) bool { return !t.known }); i >= 0 {
		return fmt.Errorf("the task %.30q %w", g.tasks[i].label, errWaits)
	}
	return nil
}

func (g *gantt) place(i int) (err error) {
	t := g.tasks[i]
	if t.start, err = g.startOf(i); err != nil {
		return err
	}
	word, ids := firstWord(t.to)
	end, isDate := g.date(t.to)
	switch {
	case word == "until":
		t.end, err = g.extreme(ids, func(t *task) time.Time { return t.start }, slices.MinFunc)
	case isDate:
		t.end = end.AddDate(0, 0, btoi(g.inclusive))
	default:
		return g.last(t)
	}
	t.shownEnd = t.end
	if err == nil && t.end.Before(t.start) {
		return errors.New("ends before it starts")
	}
	return err
}

func (g *gantt) startOf(i int) (time.Time, error) {
	t := g.tasks[i]
	if word, ids := firstWord(t.from); word == "after" {
		return g.extreme(ids, func(t *task) time.Time { return t.end }, slices.MaxFunc)
	}
	if start, ok := g.date(t.from); ok {
		return start, nil
	}
	switch {
	case t.from != "":
		return time.Time{}, fmt.Errorf("starts at %.30q, which is not written as %.30s", t.from, g.dateFormat)
	case i == 0:
		return time.Time{}, errors.New("has no start")
	case !g.tasks[i-1].known:
		return time.Time{}, errWaits
	}
	return g.tasks[i-1].end, nil
}

// extreme picks one of the times of the named tasks.
func (g *gantt) extreme(
	ids string, of func(*task) time.Time, pick func([]time.Time, func(a, b time.Time) int) time.Time,
) (time.Time, error) {
	var times []time.Time
	for _, id := range strings.Split(strings.Join(strings.Fields(ids), " "), " ") {
		i := slices.IndexFunc(g.tasks, func(t *task) bool { return t.id == id })
		if i < 0 || id == "" {
			return time.Time{}, fmt.Errorf("refers to %.30q, which is no task", id)
		}
		if !g.tasks[i].known {
			return time.Time{}, errWaits
		}
		times = append(times, of(g.tasks[i]))
	}
	return pick(times, time.Time.Compare), nil
}

var (
	duration = pattern(`^(\d+(?:\.\d+)?) ?(ms|s|m|min|h|d|w|M|y)$`)
	units    = map[string]time.Duration{
		"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "min": time.Minute, "h": time.Hour, "d": day, "w": 7 * day,
		"M": 30 * day, "y": 365 * day,
	}
)

// last sets a task's end from its duration. As in Mermaid, each day off within it adds a day.
func (g *gantt) last(t *task) error {
	const longest = 100 * 365 * day
	m := duration().FindStringSubmatch(t.to)
	if m == nil {
		return fmt.Errorf("ends at %.30q, which is neither a date nor a duration", t.to)
	}
	n, ok := number(m[1])
	if !ok || n*float64(units[m[2]]) > float64(longest) {
		return errors.New("lasts over 100 years")
	}
	t.end = t.start.Add(time.Duration(n * float64(units[m[2]])))
	if months := map[string]float64{"M": n, "y": 12 * n}[m[2]]; months > 0 && months == float64(int(months)) {
		t.end = t.start.AddDate(0, int(months), 0)
	}
	t.shownEnd = t.end
	wasOff := false
	for at := t.start.Add(day); len(g.excludes) > 0 && !at.After(t.end); at = at.Add(day) {
		if !wasOff {
			t.shownEnd = t.end
		}
		wasOff = g.isOff(at)
		if wasOff {
			t.end = t.end.Add(day)
		}
		if at.Sub(t.start) > longest/20 {
			return errors.New("lasts over 5 years, with its days off")
		}
	}
	return nil
}

func (g *gantt) isOff(at time.Time) bool {
	listed := func(list []string) bool {
		return slices.Contains(list, at.Format(time.DateOnly)) || slices.Contains(list, strings.ToLower(at.Format(g.layout())))
	}
	if listed(g.includes) {
		return false
	}
	weekend := at.Weekday() == g.weekend || at.Weekday() == (g.weekend+1)%7
	return listed(g.excludes) || slices.Contains(g.excludes, strings.ToLower(at.Weekday().String())) ||
		weekend && slices.Contains(g.excludes, "weekends")
}

var dayjsTokens = strings.NewReplacer(
	"YYYY", "2006", "YY", "06", "MMMM", "January", "MMM", "Jan", "MM", "01", "M", "1", "DD", "02", "D", "2", "HH", "15", "H", "15",
	"hh", "03", "h", "3", "mm", "04", "m", "4", "ss", "05", "s", "5", "SSS", "000", "A", "PM", "a", "pm", "ZZ", "-0700", "Z", "Z07:00",
)

// layout returns the format of dates as Go writes it.
func (g *gantt) layout() string { return dayjsTokens.Replace(g.dateFormat) }

// counts reports whether the chart's times are plain numbers.
func (g *gantt) counts() bool {
	return g.dateFormat == "X" || g.dateFormat == "x" || g.dateFormat == "s"
}

func (g *gantt) date(text string) (time.Time, bool) {
	if n, ok := number(text); ok && g.counts() {
		if g.dateFormat != "x" {
			n *= 1000
		}
		return time.UnixMilli(int64(n)).UTC(), true
	}
	at, err := time.Parse(g.layout(), text)
	return at, err == nil
}
