package gate

import (
	"log"
	"os"
	"testing"
)

// TestMain keeps the AWS SDK, which the pipeline loads, from reaching anything beyond loopback.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://127.0.0.1:1", "AWS_EC2_METADATA_DISABLED": "true",
	} {
		if err := os.Setenv(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}
