package profile

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"hearth/store"
)

var spending = store.Table[tally]{Name: "spent", Version: 1}

// tally is the tokens of the cycle in which a profile was last used.
type tally struct {
	Input  int64     `json:"input"`
	Output int64     `json:"output"`
	Last   time.Time `json:"last"`
}

// Level says how much of a quota is used.
type Level int

// The levels, in rising order.
const (
	QuotaFine Level = iota
	QuotaWarning
	QuotaAlarm
	QuotaUsed
)

// Spending is a profile's usage in its current cycle.
type Spending struct {
	Input, Output int64
	// Limit is zero where there is no quota, and Cost where there are no prices.
	Limit  int64
	Cost   float64
	Resets time.Time
	Level  Level
}

func (s Spending) String() string {
	used := s.Input + s.Output
	text := humanize.Comma(used) + " tokens"
	if s.Limit > 0 {
		text = fmt.Sprintf("%s of %s tokens (%d%%)", humanize.Comma(used), humanize.Comma(s.Limit), used*100/s.Limit)
	}
	switch {
	case s.Cost >= 0.005:
		text += fmt.Sprintf(", costing %.2f", s.Cost)
	case s.Cost > 0:
		text += ", costing under 0.01"
	}
	return text + "; resets on " + s.Resets.Format(time.DateOnly)
}

// Spent returns what p has used in its current cycle.
func (r *Registry) Spent(p Profile) (Spending, error) {
	t, err := spending.GetOrZero(r.store, p.Name)
	return p.spent(t, time.Now()), err
}

// Spend adds a request's tokens, and returns the new state.
func (r *Registry) Spend(p Profile, input, output int) (now Spending, err error) {
	err = spending.Update(r.store, p.Name, func(t *tally) {
		before := p.spent(*t, time.Now())
		*t = tally{before.Input + int64(input), before.Output + int64(output), time.Now().UTC()}
		now = p.spent(*t, t.Last)
	})
	return now, err
}

// ResetSpent starts the named profile's count from zero. The cycle stays as it is.
func (r *Registry) ResetSpent(name string) error {
	p, err := r.Find(name)
	if err != nil {
		return err
	}
	return spending.Update(r.store, p.Name, func(t *tally) { *t = tally{} })
}

func (p Profile) spent(t tally, now time.Time) Spending {
	start, end := p.cycle(now)
	if t.Last.Before(start) {
		t = tally{}
	}
	q := p.Quota
	s := Spending{
		Input: t.Input, Output: t.Output, Limit: q.Tokens, Resets: end,
		Cost: (float64(t.Input)*q.InputPrice + float64(t.Output)*q.OutputPrice) / 1e6,
	}
	warn, alarm := q.thresholds()
	for _, percent := range []int{warn, alarm, 100} {
		if q.Tokens > 0 && float64(t.Input+t.Output)*100 >= float64(q.Tokens)*float64(percent) {
			s.Level++
		}
	}
	return s
}

// cycle returns the local midnights between which now lies. It counts calendar
// days, which a change of the clocks does not shift.
func (p Profile) cycle(now time.Time) (start, end time.Time) {
	date := func(t time.Time) time.Time {
		y, m, d := t.Local().Date()
		return time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
	}
	from, err := time.Parse(time.DateOnly, p.Quota.From)
	if err != nil {
		from = date(cmp.Or(p.Added, now))
	}
	days := cmp.Or(p.Quota.Days, 30)
	passed := float64(date(now).Unix()-from.Unix()) / (24 * 60 * 60)
	y, m, d := from.AddDate(0, 0, days*int(math.Floor(passed/float64(days)))).Date()
	start = time.Date(y, m, d, 0, 0, 0, 0, time.Local)
	return start, start.AddDate(0, 0, days)
}
