package sshconfig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"slices"
	"strings"
	"time"

	"hearth/internal/system"
)

const execLimit = 2 * time.Minute

// Matches reports whether name fits one of the patterns, and none that starts with "!".
// In a pattern, * stands for any text and ? for one byte.
func Matches(name string, patterns []string) bool {
	found := false
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if wildcard(name, pattern) {
			if negated {
				return false
			}
			found = true
		}
	}
	return found
}

// wildcard only backtracks to the last star, so no pattern takes exponential time.
func wildcard(name, pattern string) bool {
	n, p, star, resume := 0, 0, -1, 0
	for n < len(name) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			star, resume = p, n
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == name[n]):
			n, p = n+1, p+1
		case star >= 0:
			resume++
			n, p = resume, star
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

func literal(pattern string) bool { return !strings.ContainsAny(pattern, "*?") && pattern[0] != '!' }

// criterion is one condition of a Match line.
type criterion struct {
	name, arg string
	negated   bool
}

func parseCriteria(args []string) ([]criterion, error) {
	var criteria []criterion
	for i := 0; i < len(args); i++ {
		word, negated := strings.CutPrefix(args[i], "!")
		name, arg, joined := strings.Cut(word, "=")
		c := criterion{strings.ToLower(name), arg, negated}
		switch c.name {
		case "all", "canonical", "final":
		case "host", "originalhost", "user", "localuser", "exec", "tagged", "localnetwork", "sessiontype", "command":
			if !joined {
				i++
				if i == len(args) {
					return nil, fmt.Errorf("%s has no value, so the block is skipped", c.name)
				}
				c.arg = args[i]
			}
		default:
			return nil, fmt.Errorf("the condition %q is not supported, so the block is skipped", name)
		}
		criteria = append(criteria, c)
	}
	return criteria, nil
}

func (r *resolver) applies(ctx context.Context, b *block, host string) (bool, error) {
	if b.hosts != nil || b.broken {
		return Matches(host, b.hosts), nil
	}
	for _, c := range b.criteria {
		if c.name == "exec" && r.listing {
			return false, nil
		}
		holds, err := r.holds(ctx, c)
		if err != nil {
			return false, fmt.Errorf("%s:%d: Match %s: %w", b.file, b.line, c.name, err)
		}
		if holds == c.negated {
			return false, nil
		}
	}
	return true, nil
}

func (r *resolver) holds(ctx context.Context, c criterion) (bool, error) {
	list := strings.Split(c.arg, ",")
	switch c.name {
	case "canonical", "final":
		return r.finalPass, nil
	case "host":
		return Matches(strings.ToLower(r.hostName()), strings.Split(strings.ToLower(c.arg), ",")), nil
	case "originalhost":
		return Matches(strings.ToLower(r.Alias), strings.Split(strings.ToLower(c.arg), ",")), nil
	case "user":
		return Matches(r.user(), list), nil
	case "localuser":
		return Matches(r.config.localUser, list), nil
	case "tagged":
		return r.tag == c.arg || r.tag != "" && Matches(r.tag, list), nil
	case "sessiontype":
		return Matches("shell", list), nil
	case "command":
		return c.arg == "", nil
	case "localnetwork":
		return !r.listing && onNetwork(list), nil
	case "exec":
		return r.exec(ctx, c.arg)
	}
	return true, nil
}

func onNetwork(networks []string) bool {
	addrs, _ := net.InterfaceAddrs() // without any, nothing matches
	return slices.ContainsFunc(addrs, func(addr net.Addr) bool {
		own, err := netip.ParsePrefix(addr.String())
		return err == nil && slices.ContainsFunc(networks, func(network string) bool {
			prefix, err := netip.ParsePrefix(network)
			return network == own.Addr().String() || err == nil && prefix.Contains(own.Addr())
		})
	})
}

func (r *resolver) exec(ctx context.Context, command string) (bool, error) {
	command, err := expand(command, false, r.shellToken)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, execLimit, fmt.Errorf("the command still ran after %v", execLimit))
	defer cancel()
	err = system.Shell(ctx, command).Run()
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return false, nil
	}
	return err == nil, err
}
