// Command action is eksgate as a step of a GitHub workflow. It takes its inputs from the runner's environment.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/eksgate/eksgate/internal/github"
	_ "github.com/eksgate/eksgate/internal/support/heap" // paces the garbage collector
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	os.Exit(github.Run(ctx, github.Runner{Getenv: os.Getenv, Log: os.Stdout}))
}
