package setup

import (
	"cmp"
	"encoding/json"
	"fmt"

	"hearth/assets"
	"hearth/inference"
	"hearth/inference/internal/download"
	"hearth/inference/internal/hardware"
	"hearth/inference/profile"
)

// Computer is the hardware, as far as it matters to a model.
type Computer = hardware.Computer

// Fit says how well a model fits a computer's memory.
type Fit = hardware.Fit

// A tight model runs, but leaves little memory for other programs.
const (
	Fits   = hardware.Fits
	Tight  = hardware.Tight
	TooBig = hardware.TooBig
)

// Bytes writes a size for people.
func Bytes(n int64) string { return hardware.Bytes(n) }

// Offer is a model of the catalogue.
type Offer struct {
	Name         string `json:"name"`
	Title        string `json:"title"`
	Repository   string `json:"repository"`
	Quantisation string `json:"quantisation"`
	// AboutBytes is approximate, so that making an offer needs no network.
	AboutBytes uint64        `json:"about_bytes"`
	MinMemory  uint64        `json:"min_memory_bytes"`
	For        inference.Use `json:"for"`
	// WantsGPU marks a model that is too slow to recommend for a CPU alone.
	WantsGPU bool `json:"wants_gpu"`
}

func catalogue() (all []Offer) {
	if err := json.Unmarshal([]byte(assets.Models), &all); err != nil {
		panic(err) // it is built in, and tested
	}
	return all
}

// Recommend returns the text model that suits this computer's memory.
func Recommend() Offer { return offerFor(uint64(hardware.Memory())) }

func offerFor(memory uint64) Offer { return best(Computer{Memory: int64(memory)}, inference.ForText) }

// best returns the largest offer that runs well, or the zero Offer if the role has none.
func best(computer Computer, use inference.Use) (best Offer) {
	for _, offer := range catalogue() {
		c := offer.Candidate()
		c.judge(computer, 0)
		suits := offer.MinMemory <= uint64(computer.Memory) && c.Fit == Fits && (!offer.WantsGPU || computer.Fast(c.Need))
		if offer.For == use && (suits || offer.MinMemory == 0) {
			best = offer
		}
	}
	return best
}

// assumedCache is the cache size per token that is assumed until a header has been read.
const assumedCache = 48 << 10

// Candidate returns the offer with its approximate facts.
func (o Offer) Candidate() Candidate {
	return Candidate{Repository: o.Repository, Model: profile.Model{
		Name: o.Name, Title: o.Title, Quantisation: o.Quantisation, Size: int64(o.AboutBytes),
		Embeds: o.For == inference.ForEmbedding, CachePerToken: assumedCache,
	}}
}

// Candidate is a model that could be installed. One on disk has a Path. One on
// the hub has a Repository, and its facts are exact once it has a Commit.
type Candidate struct {
	profile.Model
	Repository string          `json:"repository"`
	Commit     string          `json:"commit"`
	Files      []download.File `json:"files"`
	Gated      bool            `json:"gated"`
	// Where names the program among whose files it was found.
	Where string `json:"-"`

	// Need is the memory that it would take here, with Context tokens.
	Fit     Fit   `json:"-"`
	Need    int64 `json:"-"`
	Context int   `json:"-"`
}

// Label is the model's display name.
func (c Candidate) Label() string { return cmp.Or(c.Title, c.Name) }

// Requirements says what the model would need on this computer.
func (c Candidate) Requirements() string {
	return fmt.Sprintf("needs about %s with a context of %d tokens", Bytes(c.Need), c.Context)
}

func (c *Candidate) judge(computer Computer, limit int) {
	c.Context = computer.Context(c.Load(), c.ContextWithin(limit))
	c.Need = c.Load().Need(c.Context)
	c.Fit = computer.Judge(c.Need)
}

// TooBigError refuses a model that cannot run here, and names one that can.
type TooBigError struct {
	Model, Instead Candidate
	Memory         int64
}

func (e *TooBigError) Error() string {
	return fmt.Sprintf("%s does not fit. %s", e.Model.Label(), e.Detail())
}

// Detail gives the figures.
func (e *TooBigError) Detail() string {
	text := fmt.Sprintf("It needs about %s and this computer has %s.", Bytes(e.Model.Need), Bytes(e.Memory))
	if e.Instead.Repository == "" {
		return text
	}
	return fmt.Sprintf("%s %s %s fits with room to spare.", text, e.Instead.Label(), e.Instead.Quantisation)
}
