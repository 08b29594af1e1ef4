package livetest

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

// servePolicies answers the calls about what a role may do, and reports whether the request was one.
func (c *Cloud) servePolicies(w http.ResponseWriter, r *http.Request, respond func(string)) bool {
	action, name, policy := r.FormValue("Action"), r.FormValue("RoleName"), r.FormValue("PolicyArn")
	resource, answer := "arn:aws:iam::"+c.Account+":role/"+name, ""
	switch action {
	case "ListAttachedRolePolicies":
		attached := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Attached)), func(policy string) bool {
			return !slices.Contains(c.Attached[policy], name)
		})
		answer = iamPage(r, "AttachedPolicies", "<member><PolicyArn>%s</PolicyArn></member>", attached)
	case "ListRolePolicies":
		answer = iamPage(r, "PolicyNames", "<member>%s</member>", slices.Sorted(maps.Keys(c.Inline[name])))
	case "GetRolePolicy":
		answer = "<PolicyDocument>" + url.PathEscape(c.Inline[name][r.FormValue("PolicyName")]) + "</PolicyDocument>"
	case "GetPolicy":
		if resource = policy; c.Policies[policy] != "" {
			answer = "<Policy><DefaultVersionId>v2</DefaultVersionId></Policy>"
		}
	case "GetPolicyVersion":
		if resource = policy; r.FormValue("VersionId") == "v2" {
			answer = "<PolicyVersion><Document>" + url.PathEscape(c.Policies[policy]) + "</Document></PolicyVersion>"
		}
	default:
		return false
	}
	switch {
	case c.intercept(w, r, "iam:"+action, resource):
	case answer == "":
		fail(w, r, http.StatusNotFound, "NoSuchEntity")
	default:
		respond(answer)
	}
	return true
}

// iamPage has one item a page.
func iamPage(r *http.Request, element, format string, items []string) string {
	start, _ := strconv.Atoi(r.FormValue("Marker")) // absent on the first page
	end := min(start+1, len(items))
	page := "<" + element + ">" + each(format, items[start:end]) + "</" + element + ">"
	if end < len(items) {
		page += "<IsTruncated>true</IsTruncated><Marker>" + strconv.Itoa(end) + "</Marker>"
	}
	return page
}
