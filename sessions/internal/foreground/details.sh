# Describes the processes $1…, each in seven parts. A part that cannot be read is empty.
# The mark that ends a part comes as input, so that it is in no command line.
read -r mark
end() { printf %s "$mark"; }
for pid do
	if [ -r /proc/self/stat ]; then
		uid=$(sed -n 's/^Uid:[^0-9]*[0-9]*[^0-9]*\([0-9]*\).*/\1/p' "/proc/$pid/status")
		echo "$uid $(id -nu "$uid")"; end
		cat "/proc/$pid/cmdline"; end
		cat "/proc/$pid/environ"; end
		readlink "/proc/$pid/cwd"; end
		readlink "/proc/$pid/exe"; end
		readlink "/proc/$pid/ns/mnt" && stat -L -c %d:%i "/proc/$pid/root"; end
		terminal=/proc/$pid/fd/0
	else
		ps -o uid= -o user= -p "$pid"; end
		ps -ww -o args= -p "$pid" | tr -d '\n' | tr ' ' '\000'; end
		end
		lsof -a -p "$pid" -d cwd -Fn | sed -n 's/^n//p'; end
		end
		end
		terminal=/dev/$(ps -o tty= -p "$pid" | tr -d ' ')
	fi
	[ -c "$terminal" ] && stty -a <"$terminal"; end
done 2>/dev/null
