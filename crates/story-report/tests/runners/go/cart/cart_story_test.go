package cart

import (
	"os"
	"testing"
)

func TestTotal(t *testing.T) {
	t.Run("with tax (20%)", func(t *testing.T) {
		scenario(t, "-Total (20%) is $12.00 | [tax]?", "tax")
		if _, err := os.Stat("../fixed"); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAdd(t *testing.T) {
	scenario(t, "adds an item", "add")
}

func TestGuestAdd(t *testing.T) {
	scenario(t, "A guest adds an item", "guest")
}

func TestAddTwice(t *testing.T) {
	scenario(t, "adds an item twice", "twice")
}
