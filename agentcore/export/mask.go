package export

import "hearth/inference/mask"

// mask masks the report again, since a run may have been stored before a pattern was set or a secret was known.
func (r *report) mask(masker *mask.Masker) {
	texts := []*prose{&r.Goal, &r.Answer, &r.Reason}
	for i := range r.Activities {
		a := &r.Activities[i]
		texts = append(texts, &a.Title, &a.Command, &a.Text, &a.Detail)
		for j := range a.Targets {
			texts = append(texts, &a.Targets[j].Value)
		}
	}
	for _, text := range texts {
		masker.Learn(string(*text))
	}
	for _, text := range texts {
		*text = prose(masker.Text(string(*text)))
	}
}
