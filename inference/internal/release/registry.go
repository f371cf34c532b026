package release

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hearth/inference/internal/sidecar"
)

// Registry is the folder of installed builds. Processes may use it at once.
type Registry struct{ Dir string }

// RegistryIn returns the registry in Hearth's data folder.
func RegistryIn(dataDir string) Registry { return Registry{filepath.Join(dataDir, "runtime")} }

// Build is an installed llama-server.
type Build struct {
	Version string `json:"version"`
	// Program is relative to the registry, and its first element is the build's folder.
	Program string `json:"program"`
	// Proven says that it has loaded a model.
	Proven bool `json:"proven"`
}

// State is the registry's index.
type State struct {
	Current  Build `json:"current"`
	Previous Build `json:"previous"`
	// Available is the newer version that the last check found.
	Available string    `json:"available,omitempty"`
	Checked   time.Time `json:"checked,omitzero"`
	// Rejected was rolled back, and is not installed again unasked.
	Rejected string `json:"rejected,omitempty"`
	// PassedOver is a slow llama-server on PATH, over which the current build is preferred.
	PassedOver string `json:"passed_over,omitempty"`
}

// State is empty if the index is missing or damaged; installing fixes both.
func (r Registry) State() (state State) {
	data, err := os.ReadFile(filepath.Join(r.Dir, "state.json"))
	if err != nil || json.Unmarshal(data, &state) != nil {
		return State{}
	}
	for _, b := range []*Build{&state.Current, &state.Previous} {
		if _, err := exec.LookPath(r.Path(*b)); err != nil {
			*b = Build{}
		}
	}
	return state
}

// Path returns where a build's program is.
func (r Registry) Path(b Build) string { return filepath.Join(r.Dir, b.Program) }

func (r Registry) change(edit func(*State) error) error {
	if err := os.MkdirAll(r.Dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(r.Dir, "state.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	state, path := r.State(), filepath.Join(r.Dir, "state.json")
	if err := edit(&state); err != nil {
		return err
	}
	data, err := json.Marshal(state)
	if err == nil {
		err = os.WriteFile(path+".new", data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// Origin says how a llama-server was found.
type Origin string

// The values of Origin, in the order in which they are tried.
const (
	Configured Origin = "from models.llama_server"
	OnPath     Origin = "on PATH"
	Installed  Origin = "installed by Hearth"
	Beside     Origin = "beside hearth"
)

// ErrMissing says that there is no llama-server at all.
var ErrMissing = errors.New("llama-server, which runs local models, is not installed; `hearth model runtime install` downloads it, " +
	"and `hearth config set models.llama_server PATH` names your own")

// Find returns the llama-server to run.
func (r Registry) Find(configured string) (string, Origin, error) {
	if configured != "" {
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", Configured, fmt.Errorf("the setting models.llama_server names no program (%w); "+
				"correct it, or clear it to search PATH", err)
		}
		path, err = filepath.Abs(path)
		return path, Configured, err
	}
	state := r.State()
	installed := state.Current.Version != ""
	if path, err := exec.LookPath(program); err == nil && (path != state.PassedOver || !installed) {
		return path, OnPath, nil
	}
	if installed {
		return r.Path(state.Current), Installed, nil
	}
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), program)); err == nil {
			return path, Beside, nil
		}
	}
	return "", "", ErrMissing
}

// PassOver makes Find prefer the current build to the llama-server at path.
func (r Registry) PassOver(path string) error {
	return r.change(func(state *State) error {
		state.PassedOver = path
		return nil
	})
}

// Prove records that the current build has loaded a model.
func (r Registry) Prove(version string) error {
	return r.change(func(state *State) error {
		state.Current.Proven = state.Current.Proven || state.Current.Version == version
		return nil
	})
}

// Rollback goes back to the build before, and keeps the current one in its place.
func (r Registry) Rollback() error {
	return r.change(func(state *State) error {
		if state.Previous.Version == "" {
			return errors.New("there is no earlier llama-server to go back to; `hearth model runtime import FILE` takes any release")
		}
		state.Rejected, state.Available = state.Current.Version, ""
		state.Current, state.Previous = state.Previous, state.Current
		return nil
	})
}

// Import installs an archive from disk, and returns its SHA-256. If want is not
// empty, the two must match.
func (r Registry) Import(ctx context.Context, archive, want string) (string, error) {
	if stat, err := os.Stat(archive); err == nil && !stat.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file; name the release's .tar.gz or .zip", archive)
	}
	file, err := os.Open(archive)
	if err != nil {
		return "", fmt.Errorf("cannot read the archive: %w", err)
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	got := hex.EncodeToString(hash.Sum(nil))
	want = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(want)), "sha256:")
	if want != "" && want != got {
		return got, fmt.Errorf("%s has the SHA-256 %s, not the one given; copy it again", archive, got)
	}
	version := "import-" + got[:8]
	if m := regexp.MustCompile(`^llama-(\w[\w.]*)-bin-.*?(vulkan|cuda|rocm|$)`).FindStringSubmatch(filepath.Base(archive)); m != nil {
		version = strings.TrimSuffix(m[1]+"-"+m[2], "-")
	}
	return got, r.add(ctx, archive, version)
}

// add changes the index last, and only for a program that starts.
func (r Registry) add(ctx context.Context, archive, version string) error {
	return r.change(func(state *State) error {
		r.tidy(*state)
		dir, err := os.MkdirTemp(r.Dir, "llama-"+version+"-")
		if err != nil {
			return err
		}
		found, err := unpack(archive, dir)
		if err == nil {
			_, err = Version(ctx, filepath.Join(dir, found))
		}
		if err != nil {
			return errors.Join(err, os.RemoveAll(dir))
		}
		// A build that never loaded a model does not displace one that did.
		if state.Current.Proven || !state.Previous.Proven {
			state.Previous = state.Current
		}
		state.Current, state.Available = Build{Version: version, Program: filepath.Join(filepath.Base(dir), found)}, ""
		state.Checked = time.Now()
		return nil
	})
}

// tidy deletes the builds that the index no longer names. It deletes a build only one install later, when no server of
// that build is likely to be running.
func (r Registry) tidy(state State) {
	entries, _ := os.ReadDir(r.Dir)
	for _, e := range entries {
		folder := e.Name() + string(filepath.Separator)
		unused := !strings.HasPrefix(state.Current.Program, folder) && !strings.HasPrefix(state.Previous.Program, folder)
		if strings.HasPrefix(folder, "llama-") && unused {
			_ = os.RemoveAll(filepath.Join(r.Dir, folder)) // the next install tries again
		}
	}
}

// Version starts a llama-server, and returns the version that it reports.
func Version(ctx context.Context, server string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, server, "--version")
	cmd.Env, cmd.WaitDelay = sidecar.Environment(), time.Second
	output, err := cmd.CombinedOutput()
	if err != nil {
		advice := cmp.Or(sidecar.StartAdvice(cmd.ProcessState.ExitCode(), string(output)), "install what it lacks, or another build")
		return "", fmt.Errorf("this llama-server does not start here (%w: %.300q); %s", err, strings.TrimSpace(string(output)), advice)
	}
	_, version, _ := strings.Cut(string(output), "version: ")
	version, _, _ = strings.Cut(version, "\n")
	return strings.TrimSpace(version), nil
}
