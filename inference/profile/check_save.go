package profile

import (
	"fmt"

	"hearth/store/policy"
)

// permitted asks the policy. An edit that sends requests elsewhere, or unmasked, counts as a new profile.
func (r *Registry) permitted(old string, p Profile) error {
	denied := policy.InForce().Check(policy.NewProfiles)
	if denied == nil || old == "" {
		return denied
	}
	before, err := r.named(old)
	way := func(p Profile) [6]string {
		return [...]string{string(p.Provider), p.URL, p.ViaMachine, p.Tool, p.Command, p.Region}
	}
	if err != nil || way(p) == way(before) && (before.Trusted || !p.Trusted) && (before.Masked() || !p.Masked()) {
		return err
	}
	return fmt.Errorf("that would change where or how the profile sends: %w", denied)
}

// CheckSave reports what would keep Update from storing p in place of the profile
// named old, or Add for an empty old. It changes nothing.
func (r *Registry) CheckSave(old string, p Profile) error {
	p, err := r.checked(p)
	if err == nil {
		err = r.permitted(old, p)
	}
	if err != nil || p.Name == old {
		return err
	}
	if other, err := r.named(p.Name); err == nil {
		p.Added, p.Detected = other.Added, other.Detected
		if old != "" || p != other {
			return errTaken(p.Name)
		}
	}
	return nil
}
