package swarm

import (
	"context"
	"fmt"
	"hash/maphash"
	"os"
	"time"

	"hearth/store"
)

// round is one write to the store, and the work that waits for it. A host is saved as started before it starts, and a
// result is saved before it is shown. So after a kill, no result that was shown is lost, and a host without a row has run
// nothing.
type round struct {
	info     Info
	records  []rowRecord
	starting []*attempt
	results  map[*member]Row
}

// coordinate is the one goroutine that starts hosts and writes to the store. Results that come together share a write.
func (s *Swarm) coordinate() {
	defer close(s.closed)
	for ending := s.lifetime.Done(); ; {
		r := s.plan()
		err := s.save(r)
		if over := s.applyRound(r, err); over {
			break
		}
		select {
		case <-s.wake:
		case <-ending:
			ending = nil
		}
	}
	if s.lock != nil {
		if s.Status().UnstartedHosts() == nil {
			_ = os.Remove(s.lock.Path()) // no host is left to continue, so the lock is not needed again
		}
		s.lock.Close()
	}
}

// markBusy marks the swarm as working, if it was idle.
func (s *Swarm) markBusy() {
	if s.info.State != Working {
		s.info.State, s.idle = Working, make(chan struct{})
	}
	if s.since.IsZero() {
		s.since = time.Now()
	}
}

func (s *Swarm) plan() round {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := round{results: map[*member]Row{}}
	free := s.parallel
	for _, m := range s.members {
		if m.restart && m.cancel == nil {
			m.Row = Row{Host: m.Host, State: Waiting}
			m.transcript = transcript{}
			m.result = nil
			m.restart = false
			m.dirty = true
		}
		if m.cancel != nil && m.result == nil {
			free--
		}
	}
	s.afterFirst()
	r.info = s.info
	r.info.State, r.info.Succeeded = Done, 0
	for index, m := range s.members {
		if s.lifetime.Err() != nil {
			m.stop("the swarm was stopped before its turn")
		}
		if m.State == Waiting && m.result == nil && free > 0 && !m.control.Paused() && (!s.holdBack || index == s.first) {
			free--
			r.starting = append(r.starting, s.admit(index))
		}
		row := m.Row
		if m.result != nil {
			row = *m.result
			row.Host, row.Seconds = m.Host, m.worked()
			r.results[m] = row
		}
		if m.dirty || m.result != nil {
			r.records = append(r.records, rowRecord{index, row})
			m.dirty = false
		}
		if !row.State.Ended() || m.restart {
			r.info.State = Working
			s.markBusy()
		} else if row.OK() {
			r.info.Succeeded++
		}
	}
	r.info.Seconds = s.seconds()
	return r
}

// afterFirst decides, in an unattended swarm, whether the other hosts run after the first has ended.
func (s *Swarm) afterFirst() {
	if s.options.Attended || !s.holding() {
		return
	}
	first := s.members[s.first]
	s.holdBack = !first.OK()
	if s.holdBack {
		for _, m := range s.members {
			m.stop("the host that was tried first, " + first.Host + ", did not succeed")
		}
	}
}

func (s *Swarm) admit(index int) *attempt {
	m, a := s.members[index], &attempt{Swarm: s, index: index}
	a.ctx, m.cancel = context.WithCancel(s.lifetime)
	m.State, m.dirty = Connecting, true
	for _, had := range s.standing {
		delete(had, index)
	}
	return a
}

func (s *Swarm) save(r round) error {
	if s.lock == nil || len(r.records) == 0 && r.info.State == s.onDisk {
		return nil
	}
	masker, err := s.store.Core.Gateway.Masker()
	if err != nil {
		return err
	}
	var ops []store.Op
	for _, record := range r.records {
		masker.Known = record.secrets
		printed := record.Output
		record.Output, record.Reason = masker.Text(printed), masker.Text(record.Reason)
		if record.Output != printed && record.Sum != 0 {
			record.Sum = uint32(maphash.Comparable(s.salt, record.Sum)) | 1 // the plain sum would confirm a guess at the secret
		}
		ops = append(ops, rows.Put(rowID(r.info.ID, record.Place), record))
	}
	// The operations of a failed write are retried with the next one.
	s.pending = append(s.pending, append(ops, infos.Put(r.info.ID, r.info))...)
	if err := s.store.records().Batch(s.pending...); err != nil {
		return err
	}
	s.pending, s.onDisk = nil, r.info.State
	return nil
}

// applyRound starts a saved round's hosts and publishes its results. It reports whether the swarm has ended for good.
func (s *Swarm) applyRound(r round, unsaved error) (over bool) {
	defer s.options.Changed()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lock != nil && len(r.records) > 0 {
		s.unsaved = unsaved
	}
	for _, a := range r.starting {
		if m := s.members[a.index]; unsaved != nil && s.onDisk != "" { // if the host ran now, Continue would run it again
			m.result = &Row{State: NotStarted, Reason: fmt.Sprint("its start could not be saved: ", unsaved)}
		} else {
			go a.run()
		}
	}
	atRest, more := r.info.State == Done, false
	for _, m := range s.members {
		if row, ok := r.results[m]; ok {
			if m.cancel != nil {
				m.cancel()
			}
			m.Row = row
			m.activity = ""
			m.since = time.Time{}
			m.result = nil
			m.cancel = nil
			m.transcript.end(row)
		}
		atRest = atRest && m.State.Ended() && !m.restart
		more = more || m.result != nil || m.restart && m.cancel == nil
	}
	if more || s.holding() && !s.options.Attended {
		s.wakeCoordinator()
	}
	if atRest && s.info.State == Working {
		s.info.State = Done
		s.info.Seconds = r.info.Seconds
		s.since = time.Time{}
		close(s.idle)
	}
	return atRest && s.lifetime.Err() != nil
}
