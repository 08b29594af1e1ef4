package live

import (
	"testing"

	"github.com/aws/smithy-go"
)

func TestOnlyThrottlingIsRetriedAtLength(t *testing.T) {
	for code, want := range map[string]bool{"ThrottlingException": true, "Throttling": true, "ServerException": false} {
		if _, err := newRetryer(0).RetryDelay(10, &smithy.GenericAPIError{Code: code}); (err == nil) != want {
			t.Errorf("after 10 attempts, %s gives %v, want a retry: %t", code, err, want)
		}
	}
}
