package gate

import (
	"context"
	"errors"
)

func (r *run) readLive(context.Context) { r.ok(errors.New("this build cannot read AWS")) }
