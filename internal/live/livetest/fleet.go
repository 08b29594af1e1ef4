package livetest

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"
)

// Reader is the name of the role that can be assumed in each account of a fleet.
const Reader = "eksgate-read"

var (
	signedBy   = regexp.MustCompile(`Credential=(\w+)/\d+/([\w-]+)/(\w+)/`)
	readerRole = regexp.MustCompile(`^arn:aws:iam::(\d{12}):role/` + Reader + `$`)
)

// StartFleet serves several accounts and regions. The credentials themselves may only ask STS, and the key of an
// assumed role is its account's ID. The first cloud of an account answers for its IAM and for sts:AssumeRole.
func StartFleet(t testing.TB, clouds ...*Cloud) {
	routes := map[*Cloud]http.Handler{}
	for _, c := range clouds {
		c.inFleet, routes[c] = true, c.prepare(t)
	}
	find := func(account, region string) *Cloud {
		if i := slices.IndexFunc(clouds, func(c *Cloud) bool {
			return c.Account == account && (region == "" || c.Region == region)
		}); i >= 0 {
			return clouds[i]
		}
		return nil
	}
	serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		signature := signedBy.FindStringSubmatch(r.Header.Get("Authorization"))
		key, region, service := signature[1], signature[2], signature[3]
		if service == "iam" {
			region = ""
		}
		switch role := readerRole.FindStringSubmatch(r.FormValue("RoleArn")); {
		case service == "sts" && r.FormValue("Action") == "GetCallerIdentity":
			routes[clouds[0]].ServeHTTP(w, r)
		case service == "sts" && role != nil && find(role[1], "") != nil:
			find(role[1], "").assume(w, r)
		case find(key, region) != nil:
			routes[find(key, region)].ServeHTTP(w, r)
		default:
			Deny(w, r)
		}
	}))
}

func (c *Cloud) assume(w http.ResponseWriter, r *http.Request) {
	if !c.intercept(w, r, "sts:AssumeRole", r.FormValue("RoleArn")) {
		fmt.Fprintf(w,
			`<AssumeRoleResponse><AssumeRoleResult><Credentials>
			<AccessKeyId>%s</AccessKeyId><SecretAccessKey>test</SecretAccessKey>
			<SessionToken></SessionToken><Expiration>%s</Expiration>
			</Credentials></AssumeRoleResult></AssumeRoleResponse>`,
			c.Account, time.Now().Add(time.Hour).UTC().Format(time.RFC3339))
	}
}
