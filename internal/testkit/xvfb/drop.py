"""Drops a list of addresses on a window, as the source of an XDND drag.

Arguments: the window's ID, the pointer's x and y on the screen, and the list.
It ends with status 0 once the window reports that it has taken the list.
"""
import ctypes as c
import sys

x11 = c.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = c.c_void_p
for call in (x11.XInternAtom, x11.XDefaultRootWindow, x11.XCreateSimpleWindow):
    call.restype = c.c_ulong
display = c.c_void_p(x11.XOpenDisplay(None))
long = c.c_long
# An XEvent is 24 longs. In every kind, the first is the type, and the fifth starts what is particular to the kind.
Event = long * 24
SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33


def atom(name):
    return x11.XInternAtom(display, name.encode(), 0)


def send(window, kind, *fields):
    x11.XSendEvent(display, long(window), 0, long(0), Event(kind, 0, 0, 0, *fields))


def tell(message, *data):
    send(target, CLIENT_MESSAGE, target, atom(message), 32, source, *data)


def await_answer(message):
    """Serves the list until the message comes, and returns whether that says yes."""
    event = Event()
    while True:
        x11.XNextEvent(display, event)
        kind = event[0] & 0xFF
        if kind == SELECTION_REQUEST:
            requestor, selection, wanted, name, time = event[5:10]
            x11.XChangeProperty(display, long(requestor), long(name), long(wanted), 8, 0, addresses, len(addresses))
            send(requestor, SELECTION_NOTIFY, requestor, selection, wanted, name, time)
        elif kind == CLIENT_MESSAGE and event[5] == atom(message):
            return event[8] & 1


target, x, y = map(int, sys.argv[1:4])
addresses = sys.argv[4].encode()
source = x11.XCreateSimpleWindow(display, long(x11.XDefaultRootWindow(display)), 0, 0, 1, 1, 0, long(0), long(0))
x11.XSetSelectionOwner(display, long(atom("XdndSelection")), long(source), long(0))
tell("XdndEnter", 5 << 24, atom("UTF8_STRING"), atom("text/uri-list"))
tell("XdndPosition", 0, x << 16 | y, 0, atom("XdndActionMove"))
if not await_answer("XdndStatus"):
    sys.exit("the window refuses the list")
tell("XdndDrop", 0, 0)
if not await_answer("XdndFinished"):
    sys.exit("the window has not taken the list")
