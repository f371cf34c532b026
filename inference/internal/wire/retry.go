package wire

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	maxRetries = 3
	// maxWait is the longest that a user is kept waiting, once, without an error.
	maxWait   = time.Minute
	firstWait = 500 * time.Millisecond
	// overloaded is Anthropic's status for a busy service.
	overloaded = 529
)

// retry says whether and when to send the request again. A plain 500 is more often caused by the request than
// temporary, and is not retried.
func (e *StatusError) retry(ctx context.Context, attempt int) (wait time.Duration, again bool) {
	switch e.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout, overloaded:
		again = !e.Names("insufficient_quota") && !e.daily
	default:
		again = e.Status >= http.StatusInternalServerError && e.after >= 0
	}
	wait = e.after
	if wait < 0 {
		wait = firstWait << attempt
	}
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < wait {
		return 0, false
	}
	return wait, again && attempt < maxRetries && wait <= maxWait
}

// retryAfter is negative if the server names no wait.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if s, err := strconv.ParseFloat(value, 64); err == nil && s >= 0 {
		return time.Duration(min(s, 1e9) * float64(time.Second))
	}
	when, err := http.ParseTime(value)
	if err != nil {
		return -1
	}
	// The server's own clock, since this computer's may be wrong.
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return max(when.Sub(now), 0)
	}
	return max(time.Until(when), 0)
}

// readGoogleDetails takes the wait from the body of an error, where Gemini names it. It names a short wait even when the
// day's quota is used up.
func (e *StatusError) readGoogleDetails(list json.RawMessage) {
	var details []struct {
		RetryDelay string `json:"retryDelay"`
		Violations []struct {
			Quota string `json:"quotaId"`
		} `json:"violations"`
	}
	if json.Unmarshal(list, &details) != nil {
		return
	}
	for _, detail := range details {
		if wait, err := time.ParseDuration(detail.RetryDelay); err == nil && e.after < 0 {
			e.after = wait + time.Second // it is rounded down to whole seconds
		}
		for _, violation := range detail.Violations {
			e.daily = e.daily || strings.Contains(violation.Quota, "PerDay")
		}
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.0f s", math.Ceil(d.Seconds())) }
