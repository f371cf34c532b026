package sshd

import (
	"io"
	"sync"

	"golang.org/x/crypto/ssh"
)

// handOver relays a channel to another server. Its errors only mean that one side has gone, which closes the other.
func handOver(offer ssh.NewChannel, to *ssh.Client) {
	far, farRequests, err := to.OpenChannel(offer.ChannelType(), offer.ExtraData())
	if err != nil {
		_ = offer.Reject(ssh.ConnectionFailed, err.Error())
		return
	}
	defer far.Close()
	near, nearRequests, err := offer.Accept()
	if err != nil {
		return
	}
	defer near.Close()
	var replying sync.Mutex // a reply must go out before the channel is closed
	go func() {
		for r := range nearRequests {
			replying.Lock()
			ok, _ := far.SendRequest(r.Type, r.WantReply, r.Payload)
			_ = r.Reply(ok, nil)
			replying.Unlock()
		}
		far.Close()
	}()
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.CloseWrite()
	}()
	var output sync.WaitGroup
	output.Go(func() { _, _ = io.Copy(near, far) })
	output.Go(func() { _, _ = io.Copy(near.Stderr(), far.Stderr()) })
	for r := range farRequests {
		_ = r.Reply(false, nil)
		_, _ = near.SendRequest(r.Type, false, r.Payload)
	}
	output.Wait()
	replying.Lock()
	defer replying.Unlock()
	_ = near.CloseWrite()
}
