package schedule

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestNextTimes(t *testing.T) {
	for _, c := range []struct{ when, zone, after, want string }{
		// Clocks go forward: a skipped time comes at that moment, and only once.
		{"30 2 * * *", "Europe/Berlin", "2027-03-27 12:00 +0100", "03-28 03:00 +0200, 03-29 02:30 +0200"},
		{"0,30 2,3 * * *", "Europe/Berlin", "2027-03-28 00:00 +0100", "03-28 03:00 +0200, 03-28 03:30 +0200, 03-29 02:00 +0200"},
		{"30 * * * *", "Europe/Berlin", "2027-03-28 01:00 +0100", "03-28 01:30 +0100, 03-28 03:30 +0200"},
		{"daily", "America/Santiago", "2027-09-04 12:00 -0400", "09-05 01:00 -0300, 09-06 00:00 -0300"},
		{"15 2 * * *", "Australia/Lord_Howe", "2027-10-02 12:00 +1030", "10-03 02:30 +1100, 10-04 02:15 +1100"},
		// Clocks go back: a time of day comes once, and an hourly one each hour.
		{"30 2 * * *", "Europe/Berlin", "2027-10-30 12:00 +0200", "10-31 02:30 +0200, 11-01 02:30 +0100"},
		{"30 2 * * *", "Europe/Berlin", "2027-10-31 02:10 +0100", "11-01 02:30 +0100"},
		{"hourly", "America/New_York", "2027-11-07 00:30 -0400", "11-07 01:00 -0400, 11-07 01:00 -0500, 11-07 02:00 -0500"},

		{"0 0 29 2 *", "Europe/Berlin", "2040-12-31 12:00 +0100", "02-29 00:00 +0100"},
		{"0 9 * * 6-7", "UTC", "2027-01-01 12:00 +0000", "01-02 09:00 +0000, 01-03 09:00 +0000, 01-09 09:00 +0000"},
		{"0 9 13 * FRI", "UTC", "2027-01-09 12:00 +0000", "01-13 09:00 +0000, 01-15 09:00 +0000"},
		{" Weekdays  at 8:30 PM\r\n", "Asia/Kolkata", "2027-01-01 21:00 +0530", "01-04 20:30 +0530"},
		{"every sunday at 6", "UTC", "2027-01-01 00:00 +0000", "01-03 06:00 +0000"},
		{"monthly on the 31st", "UTC", "2027-02-01 00:00 +0000", "03-31 00:00 +0000"},
		{"every 6 hours", "Asia/Kathmandu", "2027-01-01 01:00 +0545", "01-01 06:00 +0545, 01-01 12:00 +0545"},
		{"@every 90m", "UTC", "2027-01-01 00:00 +0000", "01-01 01:30 +0000, 01-01 03:00 +0000"},
		{"@weekly", "UTC", "2027-01-01 00:00 +0000", "01-03 00:00 +0000"},
	} {
		timing, err := ParseTiming(c.when, c.zone)
		must(t, err)
		after, err := time.Parse("2006-01-02 15:04 -0700", c.after)
		must(t, err)
		var got []string
		for _, next := range timing.Upcoming(after, strings.Count(c.want, ",")+1) {
			got = append(got, next.Format("01-02 15:04 -0700"))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q in %s after %s: want %s, got %v", c.when, c.zone, c.after, c.want, got)
		}
	}
}

func TestBadTimings(t *testing.T) {
	for when, want := range map[string]string{
		"": "empty", "* * * *": "five fields", "61 * * * *": "above maximum",
		"0 0 30 2 *": "never comes", "daily at 25:00": "no time of day",
		"every 0 minutes": "whole number", "every 2 days": "whole number", "TZ=UTC * * * *": "time zone",
		", * * * *": "commas", "@reboot": "descriptor",
	} {
		if _, err := ParseTiming(when, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", when, err)
		}
	}
	if _, err := ParseTiming("hourly", "Mars/Olympus"); err == nil {
		t.Error("an unknown zone was taken")
	}
	for _, preset := range Presets() {
		_, err := ParseTiming(preset, "")
		must(t, err)
	}
}

func TestADailyJobRunsOnceEachDay(t *testing.T) {
	zones := []string{"Europe/London", "America/New_York", "America/Havana", "Australia/Lord_Howe", "Africa/Casablanca", "Pacific/Chatham"}
	rapid.Check(t, func(t *rapid.T) {
		hour, minute := rapid.IntRange(0, 4).Draw(t, "hour"), rapid.IntRange(0, 59).Draw(t, "minute")
		timing, err := ParseTiming(fmt.Sprintf("%d %d * * *", minute, hour), rapid.SampledFrom(zones).Draw(t, "zone"))
		if err != nil {
			t.Fatal(err)
		}
		year := rapid.IntRange(2020, 2045).Draw(t, "year")
		for i, next := range timing.Upcoming(time.Date(year-1, 12, 31, 12, 0, 0, 0, timing.zone), 365) {
			start, _ := next.ZoneBounds()
			if next.YearDay() != i+1 || (next.Hour() != hour || next.Minute() != minute) && !next.Equal(start) {
				t.Fatalf("run %d is at %v", i+1, next)
			}
		}
	})
}

func TestAnyWordsGiveATimingOrAnError(t *testing.T) {
	words := strings.Fields("* */0 */7 7 0-7 5-1 , - / ? mon-sun jan 31 2 every @every " +
		"@daily at 3pm monthly on the hour 1s CRON_TZ= 99999999999h")
	rapid.Check(t, func(t *rapid.T) {
		now := time.Now()
		timing, err := ParseTiming(strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 5).Draw(t, "words"), " "), "UTC")
		if err == nil && !timing.Next(now).After(now) {
			t.Fatalf("next is %v", timing.Next(now))
		}
	})
}
