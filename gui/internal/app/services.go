package app

import (
	"context"
	"time"

	"hearth/knowledge"
)

// startDelay postpones background work, so that it does not slow the first frames.
const startDelay = time.Second

// startServices starts the background work that lasts as long as the app. A window that runs a single program needs none of it.
func (a *App) startServices() {
	a.Scheduler.start()
	go a.pruneLedger()
	go a.watchKnowledge()
}

// pruneLedger periodically deletes the ledger's expired texts, so that they also expire while nothing is sent.
func (a *App) pruneLedger() {
	changed := func() {
		a.post(func() { a.Broadcast(LedgerChanged{}) })
	}
	a.Core.Gateway.OnLeave(changed)
	_ = a.Core.Gateway.Ledger().Prune() // the next request reports a broken ledger
	for sleep(a.Context, 10*time.Minute) {
		_ = a.Core.Gateway.Ledger().Prune()
		changed()
	}
}

// watchKnowledge keeps the knowledge stores up to date.
func (a *App) watchKnowledge() {
	if sleep(a.Context, startDelay) {
		a.Core.Knowledge.Watch(a.Context, knowledge.Debounce, a.reportSoon)
	}
}

// sleep waits for duration, and reports false if ctx ends first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
