package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"hearth/inference/profile"
	"hearth/inference/service"
)

const listLimit = 90 * time.Second

// ListModels asks p's service for its models. p need not be stored, nor name a model; typedKey, if set, replaces its
// key. A service that has no list gives none.
func (g *Gateway) ListModels(ctx context.Context, p profile.Profile, typedKey string) ([]service.Model, error) {
	s := service.Of(p)
	switch {
	case s.Unlisted:
		return nil, nil
	case s.Kind == service.BuiltIn:
		return g.listFiles()
	case s.HTTP():
		if err := p.CheckAccess(); err != nil {
			return nil, err
		}
	}
	key, err := g.key(ctx, p, typedKey)
	if err != nil {
		return nil, err
	}
	via, err := newRemote(p, key, g.transportFor(p, "model list"))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, listLimit)
	defer cancel()
	models, err := via.models(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%s did not list its models in time; try again, or type the model's ID", s.Name)
	}
	return printable(models), err
}

func (g *Gateway) listFiles() (models []service.Model, err error) {
	files, err := g.profiles.Models()
	for _, m := range files {
		models = append(models, service.Model{ID: m.Name, ContextSize: m.ContextSize, Embeds: m.Embeds})
	}
	return models, err
}

// printable drops the entries that could not be shown or stored.
func printable(models []service.Model) []service.Model {
	return slices.DeleteFunc(models, func(m service.Model) bool {
		return m.ID == "" || len(m.ID) > 2048 || strings.ContainsFunc(m.ID, func(r rune) bool { return !unicode.IsPrint(r) })
	})
}
