#!/usr/bin/env python3
"""Runs `exec` in the one container. As with a real engine, -t gives the command a terminal of its own."""
import atexit
import os
import pty
import select
import sys
import termios
import tty

words = sys.argv[1:]
if "exec" not in words or "@NAME@" not in words:
    sys.exit("Error: No such container")
at = words.index("@NAME@")
options, command = words[:at], words[at + 1:]
if command[0] == "--":
    command = command[1:]
enter = ["nsenter", "--target", "@PID@", "--user", "--mount", "--uts", "--pid", "--preserve-credentials",
         "env", "-i", "PATH=/usr/bin:/bin", "HOME=/mnt", "TERM=xterm"]
if "-it" in options or "-ti" in options:
    # setsid -c gives the terminal to a process inside, and not to nsenter.
    master, slave = pty.openpty()
    if os.fork() == 0:
        for fd in range(3):
            os.dup2(slave, fd)
        os.execvp(enter[0], enter + ["setsid", "--ctty"] + command)
    os.close(slave)
    atexit.register(termios.tcsetattr, 0, termios.TCSANOW, termios.tcgetattr(0))
    tty.setraw(0)
    try:
        while True:
            for fd in select.select([0, master], [], [])[0]:
                data = os.read(fd, 4096)
                if not data:
                    sys.exit()
                os.write(master if fd == 0 else 1, data)
    except OSError:
        sys.exit()
if "-i" not in options:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.execvp(enter[0], enter + command)
