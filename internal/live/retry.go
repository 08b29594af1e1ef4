package live

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
)

const (
	// attemptTimeout keeps a call that hangs from using up the time of the whole read.
	attemptTimeout       = 10 * time.Second
	maxThrottledAttempts = 30
	maxBackoff           = 3 * time.Second
)

// retryer is the SDK's own, with more patience for throttling, which a large cluster is sure to meet.
type retryer struct{ *retry.Standard }

// newRetryer takes the user's limit on attempts, or 0.
func newRetryer(maxAttempts int) aws.Retryer {
	return retryer{retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts, o.MaxBackoff = cmp.Or(maxAttempts, maxThrottledAttempts), maxBackoff
		o.RateLimiter = ratelimit.None // the default quota is spent after a hundred retries
	})}
}

// RetryDelay gives up on any other failure as soon as the SDK would.
func (r retryer) RetryDelay(attempt int, err error) (time.Duration, error) {
	if attempt >= retry.DefaultMaxAttempts &&
		!retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool() {
		return 0, err
	}
	return r.Standard.RetryDelay(attempt, err)
}
