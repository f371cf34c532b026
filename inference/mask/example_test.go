package mask_test

import (
	"fmt"

	"hearth/inference/mask"
)

func ExampleMasker() {
	var masker mask.Masker
	fmt.Println(masker.Text("DB_PASSWORD=tr0ub4dor-and-3"))

	// The masker now knows the value, and needs no name beside it.
	fmt.Println(masker.Text("login with tr0ub4dor-and-3 failed"))
	// Output:
	// DB_PASSWORD=***
	// login with *** failed
}
