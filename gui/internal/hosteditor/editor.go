// Package hosteditor holds the dialogs that change saved hosts.
//
// [Open] edits a host, [OpenGroup] edits a group's colour and mode, and [OpenKey] installs a login key on a host.
// The first two store nothing themselves: they pass the result to the caller's save function, and stay open until that succeeds.
//
// Everything here belongs to the goroutine that draws.
package hosteditor

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/widget"
	"hearth/sessions/hosts"
)

const defaultProfile = "The default profile"

// Options says what is edited, and where it goes.
type Options struct {
	Title string
	// Note, if any, is below the title.
	Note     string
	Host     hosts.Host
	Profiles []string
	Groups   hosts.Groups
	// Save starts to store the host, and later calls done in a frame.
	Save func(h hosts.Host, done func(error))
}

// editor belongs to the goroutine that draws the window.
type editor struct {
	Options
	ui     *widget.UI
	dialog widget.Dialog
	tabs   [pageCount]widget.Control
	page   page
	// focus is the control to focus once its page has been laid out.
	focus       event.Tag
	roomAtFocus int    // the height left below the top of that control
	height      int    // of the first page
	problem     string // an error of the save that belongs to no field

	address, name, group, user, port, identity, jump widget.Field
	startCommand                                     widget.Field
	forwardAgent, agentDisabled, durable             widget.Switch
	local, remote, dynamic                           forwards
	profile                                          widget.Select
	traits                                           traitFields
}

// Open shows the editor. It stays open, with all that was typed, until a save
// succeeds or the user cancels.
func Open(ui *widget.UI, o Options) {
	e := &editor{Options: o, ui: ui}
	e.fill(o.Host)
	e.dialog = widget.Dialog{
		Title: o.Title, Text: o.Note, Width: 520, Body: e.layout, Focus: e.address.Tag(), Default: "Save",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Save", KeepOpen: true, Do: e.save}},
	}
	e.dialog.Open(ui)
}

func (e *editor) fill(h hosts.Host) {
	set := func(f *widget.Field, label, placeholder, text string) {
		f.Label, f.Placeholder = label, placeholder
		f.SetText(text)
	}
	port := ""
	if h.Port != 0 {
		port = strconv.Itoa(h.Port)
	}
	set(&e.address, "Address", "A host, an IP address or an ssh alias", h.Address)
	set(&e.name, "Name", "The address", h.Name)
	set(&e.group, "Group", "None", h.Group)
	set(&e.user, "User", "As ssh chooses", h.User)
	set(&e.port, "Port", "As ssh chooses", port)
	set(&e.identity, "Key file", "The ssh-agent and the usual keys", h.IdentityFile)
	e.identity.Path.Kind = widget.FilePath
	set(&e.jump, "Jump hosts", "Such as bastion, or first,second", h.Jump)
	set(&e.startCommand, "Start-up command", "None, or such as cd /srv/app", h.StartCommand)
	e.startCommand.Mono = true
	e.durable = widget.Switch{Label: "Durable sessions", On: h.Durable}
	e.forwardAgent = widget.Switch{Label: "Forward the ssh-agent", On: h.ForwardAgent}
	e.agentDisabled = widget.Switch{Label: "Disable the agent here", On: h.AgentDisabled}
	e.traits = newTraitFields(h.Color, h.Mode, "As its group", "As its group")
	e.local, e.remote, e.dynamic = newForwards(h)
	profiles := append([]string{defaultProfile}, e.Profiles...)
	e.profile = widget.Select{Label: "Profile", Value: cmp.Or(h.Profile, defaultProfile), Options: profiles}
	if !slices.Contains(e.profile.Options, e.profile.Value) {
		e.profile.Options = append(e.profile.Options, h.Profile)
	}
}

// host returns the host that the fields describe.
func (e *editor) host() (h hosts.Host, err error) {
	h = hosts.Host{
		Name: e.name.Text(), Group: e.group.Text(), Address: e.address.Text(), User: e.user.Text(),
		IdentityFile: e.identity.Text(), Jump: e.jump.Text(), ForwardAgent: e.forwardAgent.On,
		LocalForwards: e.local.specs(), RemoteForwards: e.remote.specs(), DynamicForwards: e.dynamic.specs(),
		AgentDisabled: e.agentDisabled.On, Durable: e.durable.On, StartCommand: e.startCommand.Text(),
	}
	h.Color, h.Mode = e.traits.values()
	if e.profile.Value != defaultProfile {
		h.Profile = e.profile.Value
	}
	if port := strings.TrimSpace(e.port.Text()); port != "" {
		h.Port, err = strconv.Atoi(port)
		if err != nil || h.Port < 1 {
			return h, &hosts.FieldError{Field: "port", Err: errors.New("use a number from 1 to 65535")}
		}
	}
	return h.Checked()
}

func (e *editor) save(layout.Context) {
	e.problem = ""
	for _, f := range e.fields() {
		f.Error = ""
	}
	h, err := e.host()
	if err != nil {
		e.fail(err)
		return
	}
	button := &e.dialog.Actions[1]
	button.Disabled = "The host is being saved"
	e.Save(h, func(err error) {
		button.Disabled = ""
		switch {
		case err == nil:
			e.dialog.Close()
		case e.dialog.IsOpen():
			e.fail(err)
		default:
			e.ui.ToastError(h.Name + " was not saved: " + err.Error())
		}
	})
}

// fields returns the fields of the first page, keyed by their names in a FieldError.
func (e *editor) fields() map[string]*widget.Field {
	return map[string]*widget.Field{
		"address": &e.address, "name": &e.name, "group": &e.group, "user": &e.user,
		"port": &e.port, "identity_file": &e.identity, "jump": &e.jump,
	}
}

// fail shows an error at its field, and takes the user there.
func (e *editor) fail(err error) {
	if wrong, ok := errors.AsType[*hosts.FieldError](err); ok {
		if f := e.fields()[wrong.Field]; f != nil {
			f.Error, e.page, e.focus = widget.Sentence(wrong.Err.Error()), connectionPage, f.Tag()
			return
		}
	}
	for _, list := range []*forwards{&e.local, &e.remote, &e.dynamic} {
		if f := list.firstInvalid(); f != nil {
			e.page, e.focus = forwardsPage, f.Tag()
			return
		}
	}
	e.problem = "The host was not saved: " + err.Error()
	e.dialog.ScrollTo(0)
}
