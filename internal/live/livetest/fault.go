package livetest

import (
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
)

// Deny refuses every call.
func Deny(w http.ResponseWriter, r *http.Request) bool {
	fail(w, r, http.StatusForbidden, "AccessDeniedException")
	return true
}

// Vanish answers that the object is gone.
func Vanish(w http.ResponseWriter, r *http.Request) bool {
	fail(w, r, http.StatusNotFound, "ResourceNotFoundException")
	return true
}

// Hang answers nothing, until the client gives up.
func Hang(_ http.ResponseWriter, r *http.Request) bool {
	_, _ = io.Copy(io.Discard, r.Body) // the server notices a closed connection only after the body
	<-r.Context().Done()
	return true
}

// ThrottleOnce turns the first call away.
func ThrottleOnce() Fault {
	var spent atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) bool {
		if spent.Swap(true) {
			return false
		}
		fail(w, r, http.StatusTooManyRequests, "ThrottlingException")
		return true
	}
}

// Answer gives every call the same reply.
func Answer(status int, body string) Fault {
	return func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
		return true
	}
}

// fail writes an error in the protocol of the request: XML for IAM and STS, which post to the root, and else JSON.
func fail(w http.ResponseWriter, r *http.Request, status int, code string) {
	w.Header().Set("X-Amzn-Errortype", code)
	w.WriteHeader(status)
	switch {
	case r.URL.Path == "/" && isEC2(r):
		fmt.Fprintf(w,
			"<Response><Errors><Error><Code>%s</Code><Message>refused</Message></Error></Errors></Response>", code)
	case r.URL.Path == "/":
		fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code><Message>refused</Message></Error></ErrorResponse>", code)
	default:
		fmt.Fprint(w, `{"message": "refused"}`)
	}
}
