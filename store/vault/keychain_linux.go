package vault

import (
	"context"
	"errors"

	secretservice "github.com/zalando/go-keyring/secret_service"
)

// keychainIsOpen reports whether the keychain can be read without a prompt of its own.
func keychainIsOpen(ctx context.Context) bool {
	return nil == inKeychain(ctx, func() error {
		service, err := secretservice.NewSecretService()
		if err != nil {
			return err
		}
		locked, err := service.GetLoginCollection().GetProperty("org.freedesktop.Secret.Collection.Locked")
		if err == nil && locked.Value() != false {
			return errors.New("the keychain is locked")
		}
		return err
	})
}
