package cart

import (
	"encoding/json"
	"os"
	"testing"
)

type object = map[string]any

var cases []object

func scenario(t *testing.T, title, name string) {
	log, _ := os.OpenFile("../ran", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	defer log.Close()
	log.WriteString(name + "\n")
	t.Cleanup(func() {
		status := "pass"
		if t.Failed() {
			status = "fail"
		}
		story := object{"scenario": title, "covers": []string{"src/**"}, "steps": nil}
		cases = append(cases, object{"title": t.Name(), "sourceFile": "cart/cart_story_test.go", "status": status, "story": story})
	})
}

func TestMain(m *testing.M) {
	code := m.Run()
	run, _ := json.Marshal(object{"schemaVersion": 1, "projectRoot": ".", "testCases": cases})
	os.WriteFile(os.Getenv("EXECUTABLE_STORIES_OUTPUT"), run, 0o644)
	os.Exit(code)
}
