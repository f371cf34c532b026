package hosteditor

import (
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/hosts"
	"hearth/sessions/sshconfig"
)

// forwards is a field for each forward of one kind, and a blank one for the next.
type forwards struct {
	kind                 sshconfig.ForwardKind
	title, help, example string
	fields               []*widget.Field
}

func newForwards(h hosts.Host) (local, remote, dynamic forwards) {
	local = forwards{
		kind:    sshconfig.Local,
		title:   "Local",
		help:    "A port here leads to an address that the host can reach.",
		example: "8080:localhost:80",
	}
	remote = forwards{
		kind:    sshconfig.Remote,
		title:   "Remote",
		help:    "A port on the host leads to an address that you can reach.",
		example: "9000:localhost:3000",
	}
	dynamic = forwards{kind: sshconfig.Dynamic, title: "Dynamic", help: "A port here is a SOCKS proxy through the host.", example: "1080"}
	local.add(h.LocalForwards...)
	remote.add(h.RemoteForwards...)
	dynamic.add(h.DynamicForwards...)
	return local, remote, dynamic
}

func (l *forwards) add(specs ...string) {
	for _, spec := range specs {
		f := &widget.Field{Label: l.title + " forward", Placeholder: "Add one, such as " + l.example}
		f.SetText(spec)
		l.fields = append(l.fields, f)
	}
	if len(l.fields) == 0 || l.fields[len(l.fields)-1].Text() != "" {
		l.add("")
	}
}

func (l *forwards) specs() (specs []string) {
	for _, f := range l.fields {
		if spec := strings.TrimSpace(f.Text()); spec != "" {
			specs = append(specs, spec)
		}
	}
	return specs
}

// firstInvalid marks the first invalid field with its error, and returns that field.
func (l *forwards) firstInvalid() *widget.Field {
	for _, f := range l.fields {
		spec := strings.TrimSpace(f.Text())
		if _, err := sshconfig.ParseForward(l.kind, spec); spec != "" && err != nil {
			f.Error = widget.Sentence(err.Error())
			return f
		}
	}
	return nil
}

func (e *editor) list(l *forwards) layout.Widget {
	ui := e.ui
	return func(gtx layout.Context) layout.Dimensions {
		for _, f := range l.fields {
			if f.Changed(gtx) {
				f.Error = ""
			}
		}
		l.add()
		var parts []layout.Widget
		for _, f := range l.fields {
			parts = append(parts, e.field(f))
		}
		parts = append(parts, ui.Label(l.help).Sized(theme.TextSmall).In(ui.Dim).Layout)
		return labelled(ui, l.title, widget.Column(4, parts...))(gtx)
	}
}
