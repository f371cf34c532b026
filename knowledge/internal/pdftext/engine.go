package pdftext

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	idleTime = 15 * time.Second
	// memoryPages bounds what one PDF may unpack to: 1 GiB, in WebAssembly's pages of 64 KiB.
	memoryPages = 1 << 14
)

// ErrEngine says that PDFium did not start, which is not the file's fault.
var ErrEngine = errors.New("the PDF reader did not start")

var shared engine

// engine is PDFium, loaded while it is in use. It reads one PDF at a time.
type engine struct {
	mu    sync.Mutex
	pool  pdfium.Pool // nil while unloaded
	cache wazero.CompilationCache
	// stop interrupts the code that runs in the pool, which is of no use afterwards.
	stop context.CancelFunc
	idle *time.Timer
}

// use calls read with a new instance, whose calls fail once ctx has ended.
func (e *engine) use(ctx context.Context, cacheDir string, read func(pdfium.Pdfium) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if e.pool == nil {
		err := e.load(cacheDir)
		if err != nil && cacheDir != "" { // the cache may be damaged, or the disk full
			_ = os.RemoveAll(cacheDir)
			err = e.load("")
		}
		if err != nil {
			return fmt.Errorf("%w: %w", ErrEngine, err)
		}
	}
	if e.idle == nil {
		e.idle = time.AfterFunc(idleTime, e.release)
	}
	defer e.idle.Reset(idleTime)
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrEngine, err)
	}
	stopWatching := context.AfterFunc(ctx, e.stop)
	err = read(instance)
	_ = instance.Close() // its memory is dropped in any case
	if !stopWatching() {
		e.unload()
	}
	return err
}

func (e *engine) load(cacheDir string) (err error) {
	e.cache = wazero.NewCompilationCache()
	if cacheDir != "" {
		if e.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
			return err
		}
	}
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(memoryPages).
		WithCloseOnContextDone(true).
		WithCompilationCache(e.cache)
	var ctx context.Context
	ctx, e.stop = context.WithCancel(context.Background())
	e.pool, err = webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // without this, it would get the whole disk
	})
	return err
}

// unload requires the caller to hold the lock.
func (e *engine) unload() {
	if e.pool == nil {
		return
	}
	_ = e.pool.Close() // this fails only for a closed pool
	_ = e.cache.Close(context.Background())
	e.stop()
	e.pool, e.cache = nil, nil
}

// release gives the memory back, unless a PDF is being read.
func (e *engine) release() {
	if !e.mu.TryLock() {
		return
	}
	defer e.mu.Unlock()
	e.unload()
	debug.FreeOSMemory()
}
