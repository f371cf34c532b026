package gate_test

import (
	"fmt"

	"hearth/agentcore/gate"
)

func ExampleCheck() {
	for _, command := range []string{"grep -c error app.log", "grep error app.log > errors.txt", "find . -name '*.tmp' -delete"} {
		fmt.Println(gate.Check(command).Level, "-", command)
	}
	// Output:
	// read-only - grep -c error app.log
	// ask - grep error app.log > errors.txt
	// ask - find . -name '*.tmp' -delete
}
