package app

import (
	"context"
	"time"

	"hearth/knowledge"
)

// startDelay keeps work that can wait from slowing the first frames.
const startDelay = time.Second

// startServices starts what goes on for as long as the app does. A window that belongs to one program needs none of it.
func (a *App) startServices() {
	a.Scheduler.start()
	go a.keepLedger()
	go a.watchKnowledge()
}

// keepLedger lets the ledger's texts go when their time is over, also while nothing is sent.
func (a *App) keepLedger() {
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

// sleep reports whether the time has passed before ctx ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
