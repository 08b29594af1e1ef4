package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColour(stream io.Writer) bool { return isTerminal(stream) && os.Getenv("NO_COLOR") == "" }

// progressOn shows a counter on a terminal, and erases it when the task is done.
func progressOn(stream io.Writer) func(task string, done, total int) {
	if !isTerminal(stream) {
		return nil
	}
	var lock sync.Mutex
	finished := ""
	return func(task string, done, total int) {
		lock.Lock()
		defer lock.Unlock()
		if done == total {
			finished = task
			fmt.Fprint(stream, "\r\x1b[K")
		} else if task != finished { // a step may be reported after the last one
			fmt.Fprintf(stream, "\r\x1b[K%s: %d of %d", task, done, total)
		}
	}
}
