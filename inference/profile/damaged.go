package profile

import (
	"errors"
	"fmt"

	"hearth/store"
)

// checkDefault refuses first as the default if it is the default only in place of a profile that cannot be read, since
// its requests might then go to a cloud.
func (r *Registry) checkDefault(first Profile) error {
	_, unreadable, err := profiles.Scan(r.store, "")
	if err != nil || len(unreadable) == 0 {
		return err
	}
	chosen, err := r.assigned(defaultRole)
	if err != nil {
		return err
	}
	for _, record := range unreadable {
		// Without a choice the oldest profile was the default. One that was never used is taken not to be it.
		_, err := spending.Get(r.store, record.ID)
		used := !errors.Is(err, store.ErrNotFound)
		if record.ID == chosen || first.Name == "" || chosen == "" && used && first.Masked() {
			return fmt.Errorf("choose another default with `hearth profile default NAME`: %w", record)
		}
	}
	return nil
}
