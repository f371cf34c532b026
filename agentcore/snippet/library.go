package snippet

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"hearth/inference/mask"
	"hearth/store"
)

var saved = store.Table[Snippet]{Name: "snippet", Version: 1}

var (
	// ErrExists says that a name is taken.
	ErrExists = errors.New("there is a snippet of that name already; choose another")
	// ErrChanged says that a snippet was saved from elsewhere since it was read.
	ErrChanged = errors.New("it was changed elsewhere in the meantime")
)

// SecretError refuses a snippet, as the library is not encrypted. It names only the place and the kind.
type SecretError struct {
	// Line is the line of the text, from 1, or 0 if the secret is in another field.
	Line int
	Kind string
}

func (e *SecretError) Error() string {
	where := fmt.Sprint("line ", e.Line)
	if e.Line == 0 {
		where = "the name, description or a tag"
	}
	return fmt.Sprintf("%s holds what may be a %s, and snippets are not encrypted; read it from a variable or a file instead",
		where, e.Kind)
}

// Library is the saved snippets. It is safe for concurrent use.
type Library struct {
	records *store.Store
	masker  func() (*mask.Masker, error)
}

// New returns the library in records. It refuses to save what masker recognises.
func New(records *store.Store, masker func() (*mask.Masker, error)) *Library {
	return &Library{records, masker}
}

// List returns the snippets that q picks, by name. Query{Category: Headers} gives the header templates.
func (l *Library) List(q Query) ([]Snippet, error) {
	all, err := saved.All(l.records)
	if err != nil {
		return nil, fmt.Errorf("reading the snippets: %w", err)
	}
	return q.Filter(all), nil
}

// Find returns the snippet of a name, in any letter case. The extension may be left out if the name is still unique.
func (l *Library) Find(name string) (Snippet, error) {
	alike, err := saved.Under(l.records, id(name))
	if err != nil {
		return Snippet{}, fmt.Errorf("reading the snippets: %w", err)
	}
	var found Snippet
	var names []string
	for _, s := range alike {
		if id(s.Name) == id(name) {
			return s, nil
		} else if stem, _ := split(s.Name); id(stem) == id(name) {
			found, names = s, append(names, s.Name)
		}
	}
	if len(names) == 0 {
		return found, fmt.Errorf("there is no snippet %q; `hearth snippet list` names them", name)
	} else if len(names) > 1 {
		return Snippet{}, fmt.Errorf("%q could be %s; give the extension", name, strings.Join(names, " or "))
	}
	return found, nil
}

func split(name string) (stem, extension string) {
	extension = path.Ext(name)
	if extension == name || strings.Contains(extension, " ") {
		return name, ""
	}
	return strings.TrimSuffix(name, extension), extension
}

// Add stores a new snippet, and returns it as stored. If backup.sh is taken, it becomes backup-2.sh.
func (l *Library) Add(s Snippet) (Snippet, error) {
	s, err := l.checked(s)
	if err != nil {
		return s, err
	}
	stem, extension := split(s.Name)
	for n := 2; ; n++ {
		if err := l.records.Batch(saved.Insert(id(s.Name), s)); !errors.Is(err, store.ErrExists) {
			return s, err
		}
		s.Name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// Save replaces former, the snippet as the caller read it, with s, and returns s as stored. A zero former means a new
// snippet. It fails with ErrExists or ErrChanged rather than overwrite what the caller has not seen.
func (l *Library) Save(s, former Snippet) (Snippet, error) {
	s, err := l.checked(s)
	if err != nil {
		return s, err
	}
	ops := []store.Op{saved.Insert(id(s.Name), s)}
	if former.Name != "" {
		switch now, err := saved.Get(l.records, id(former.Name)); {
		case errors.Is(err, store.ErrNotFound): // deleted since, so it is new again
		case err != nil:
			return s, err
		case !now.Saved.Equal(former.Saved):
			return s, fmt.Errorf("%s: %w", former.Name, ErrChanged)
		case id(s.Name) == id(former.Name):
			ops[0] = saved.Put(id(s.Name), s)
		default:
			ops = append(ops, saved.Delete(id(former.Name)))
		}
	}
	err = l.records.Batch(ops...)
	if errors.Is(err, store.ErrExists) {
		err = fmt.Errorf("%s: %w", s.Name, ErrExists)
	}
	return s, err
}

func (l *Library) checked(s Snippet) (Snippet, error) {
	s, err := s.normalized()
	if err != nil {
		return s, err
	}
	masker, err := l.masker()
	if err != nil {
		return s, err
	}
	if line, kind := masker.First(s.withDefaults()); line > 0 {
		return s, &SecretError{line, kind}
	}
	for _, p := range s.candidates() { // a parameter's name may reveal that its default is a secret
		if line, kind := masker.First(p.Name + "=" + p.Default); line > 0 {
			return s, &SecretError{1 + strings.Count(s.Text[:p.from], "\n"), kind}
		}
	}
	fields := append([]string{s.Name, s.Category, s.System, s.Language, s.Description}, s.Tags...)
	if line, kind := masker.First(strings.Join(fields, "\n")); line > 0 {
		return s, &SecretError{0, kind}
	}
	s.Category, err = l.spelling(s.Category)
	s.Saved = time.Now()
	return s, err
}

// spelling returns a category as the library has it already, if it does.
func (l *Library) spelling(category string) (string, error) {
	if category == "" {
		return "", nil
	}
	all, err := l.List(Query{Category: category})
	names := Categories(all)
	if i := slices.IndexFunc(names, func(name string) bool { return id(name) == id(category) }); i >= 0 {
		category = names[i]
	}
	return category, err
}

// Remove deletes a snippet.
func (l *Library) Remove(name string) error {
	if saved.Damaged(l.records, id(name)) {
		return l.records.Batch(saved.Delete(id(name)))
	}
	s, err := l.Find(name)
	if err != nil {
		return err
	}
	return l.records.Batch(saved.Delete(id(s.Name)))
}

// RenameCategory moves a category's snippets to another, or for an empty name to none.
func (l *Library) RenameCategory(from, to string) error {
	if id(from) == id(Headers) {
		return errors.New(Headers + " is fixed, and cannot be renamed or deleted; move or delete its snippets instead")
	}
	all, err := l.List(Query{Category: from})
	if err != nil || len(all) == 0 || from == "" {
		return cmp.Or(err, fmt.Errorf("there is no category %q; `hearth snippet category` names them", from))
	}
	sample, err := l.checked(Snippet{Name: "-", Text: "-", Category: to})
	if err != nil {
		return err
	} else if id(to) == id(from) {
		sample.Category = line(to)
	}
	ops := make([]store.Op, len(all))
	for i, s := range all {
		s.Category, s.Saved = sample.Category, sample.Saved
		ops[i] = saved.Put(id(s.Name), s)
	}
	return l.records.Batch(ops...)
}
