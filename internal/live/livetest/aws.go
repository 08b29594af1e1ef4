package livetest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

// operation answers a call about one cluster. Nil means that the object is not there.
type operation func(*Cluster, *http.Request) object

func (c *Cloud) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{$}", c.serveIdentity)
	mux.HandleFunc("GET /clusters", func(w http.ResponseWriter, r *http.Request) {
		if !c.intercept(w, r, "eks:ListClusters", "*") {
			reply(w, page(c, r, "clusters", c.Clusters, func(cluster Cluster) any { return cluster.Name }))
		}
	})
	mux.HandleFunc("GET /addons/supported-versions", c.serveOffers)
	mux.HandleFunc("GET /addons/configuration-schemas", c.serveSchema)
	for _, route := range []struct {
		method, path, action, resourceType string
		answer                             operation
	}{
		{"GET", "", "DescribeCluster", "cluster", c.describeCluster},
		{"GET", "/access-entries", "ListAccessEntries", "cluster", c.listEntries},
		{"GET", "/access-entries/{id}", "DescribeAccessEntry", "access-entry", describeEntry},
		{"GET", "/access-entries/{id}/access-policies", "ListAssociatedAccessPolicies", "access-entry", c.listPolicies},
		{"GET", "/node-groups", "ListNodegroups", "cluster", c.listNodeGroups},
		{"GET", "/node-groups/{id}", "DescribeNodegroup", "nodegroup", describeNodeGroup},
		{"GET", "/fargate-profiles", "ListFargateProfiles", "cluster", c.listProfiles},
		{"GET", "/fargate-profiles/{id}", "DescribeFargateProfile", "fargateprofile", describeProfile},
		{"GET", "/identity-provider-configs", "ListIdentityProviderConfigs", "cluster", c.listProviders},
		{
			"POST", "/identity-provider-configs/describe", "DescribeIdentityProviderConfig", "identityproviderconfig",
			describeProvider,
		},
		{"GET", "/addons", "ListAddons", "cluster", c.listAddons},
		{"GET", "/addons/{id}", "DescribeAddon", "addon", describeAddon},
		{"GET", "/pod-identity-associations", "ListPodIdentityAssociations", "cluster", c.listPodIdentities},
		{
			"GET", "/pod-identity-associations/{id}", "DescribePodIdentityAssociation", "podidentityassociation",
			describePodIdentity,
		},
		{"POST", "/insights", "ListInsights", "cluster", listInsights},
		{"GET", "/updates", "ListUpdates", "cluster", c.listUpdates},
		{"GET", "/updates/{id}", "DescribeUpdate", "cluster", describeUpdate},
	} {
		mux.HandleFunc(route.method+" /clusters/{cluster}"+route.path, func(w http.ResponseWriter, r *http.Request) {
			resource := c.eksARN(route.resourceType, r.PathValue("cluster"))
			if route.resourceType != "cluster" {
				resource += "/name/id"
			}
			if !c.intercept(w, r, "eks:"+route.action, resource) {
				c.serveCluster(w, r, route.answer)
			}
		})
	}
	// An operation that is new to the reader has to show among the calls.
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		c.intercept(w, r, r.Method+" "+r.URL.Path, "*")
		fail(w, r, http.StatusBadRequest, "InvalidRequestException")
	})
	return mux
}

func (c *Cloud) eksARN(resourceType, cluster string) string {
	return "arn:aws:eks:" + c.Region + ":" + c.Account + ":" + resourceType + "/" + cluster
}

func (c *Cloud) cluster(name string) *Cluster {
	if i := slices.IndexFunc(c.Clusters, func(cluster Cluster) bool { return cluster.Name == name }); i >= 0 {
		return &c.Clusters[i]
	}
	return nil
}

func (c *Cloud) serveCluster(w http.ResponseWriter, r *http.Request, answer operation) {
	var body object
	if cluster := c.cluster(r.PathValue("cluster")); cluster != nil {
		body = answer(cluster, r)
	}
	if body == nil {
		Vanish(w, r)
		return
	}
	reply(w, body)
}

func reply(w http.ResponseWriter, body object) {
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func page[T any](c *Cloud, r *http.Request, key string, items []T, write func(T) any) object {
	start, _ := strconv.Atoi(r.FormValue("nextToken")) // absent on the first page
	end := min(start+cmp.Or(c.PageSize, 2), len(items))
	rows := []any{}
	for _, item := range items[start:end] {
		rows = append(rows, write(item))
	}
	if end == len(items) {
		return object{key: rows}
	}
	return object{key: rows, "nextToken": strconv.Itoa(end)}
}

func asIs(name string) any { return name }

func (c *Cloud) describeCluster(cluster *Cluster, _ *http.Request) object {
	described := object{
		"name": cluster.Name, "arn": c.eksARN("cluster", cluster.Name), "status": "ACTIVE", "version": "1.33",
		"roleArn":  cluster.Role,
		"endpoint": c.kubernetes.URL, "certificateAuthority": object{"data": base64.StdEncoding.EncodeToString(c.CA())},
		"accessConfig":       object{"authenticationMode": cluster.Mode},
		"resourcesVpcConfig": object{"endpointPublicAccess": true},
	}
	maps.Copy(described, cluster.Fields)
	return object{"cluster": described}
}

func (c *Cloud) listEntries(cluster *Cluster, r *http.Request) object {
	return page(c, r, "accessEntries", cluster.Entries, func(entry Entry) any { return entry.Principal })
}

func entryIn(cluster *Cluster, r *http.Request) Entry {
	return cluster.Entries[slices.IndexFunc(cluster.Entries, func(entry Entry) bool {
		return entry.Principal == r.PathValue("id")
	})]
}

func describeEntry(cluster *Cluster, r *http.Request) object {
	entry := entryIn(cluster, r)
	return object{"accessEntry": object{
		"principalArn": entry.Principal, "type": cmp.Or(entry.Type, "STANDARD"), "kubernetesGroups": entry.Groups,
		"createdAt": EntriesMade.Unix(),
	}}
}

func (c *Cloud) listPolicies(cluster *Cluster, r *http.Request) object {
	scope := object{"type": "cluster"}
	if namespaces := entryIn(cluster, r).Namespaces; namespaces != nil {
		scope = object{"type": "namespace", "namespaces": namespaces}
	}
	return page(c, r, "associatedAccessPolicies", entryIn(cluster, r).Policies, func(name string) any {
		return object{"policyArn": "arn:aws:eks::aws:cluster-access-policy/" + name, "accessScope": scope}
	})
}

func (c *Cloud) listProviders(cluster *Cluster, r *http.Request) object {
	return page(c, r, "identityProviderConfigs",
		slices.Sorted(maps.Keys(cluster.IdentityProviders)), func(name string) any {
			return object{"type": "oidc", "name": name}
		})
}

func describeProvider(cluster *Cluster, r *http.Request) object {
	var input struct{ IdentityProviderConfig struct{ Name string } }
	if json.NewDecoder(r.Body).Decode(&input) != nil {
		return nil
	}
	name := input.IdentityProviderConfig.Name
	return object{"identityProviderConfig": object{"oidc": object{
		"identityProviderConfigName": name, "issuerUrl": "https://login.example.com",
		"status": cluster.IdentityProviders[name],
	}}}
}

func (c *Cloud) listUpdates(cluster *Cluster, r *http.Request) object {
	var ids []string
	for i := range cluster.Updates {
		ids = append(ids, strconv.Itoa(i))
	}
	return page(c, r, "updateIds", ids, asIs)
}

func describeUpdate(cluster *Cluster, r *http.Request) object {
	i, _ := strconv.Atoi(r.PathValue("id")) // listUpdates made it
	update := cluster.Updates[i]
	return object{"update": object{
		"type": update.Type, "status": update.Status, "createdAt": update.Started.Unix(),
		"errors": []object{{"errorMessage": update.Error}},
	}}
}

func each(format string, items []string) string {
	var all strings.Builder
	for _, item := range items {
		fmt.Fprintf(&all, format, item)
	}
	return all.String()
}

// serveIdentity answers for STS and IAM.
func (c *Cloud) serveIdentity(w http.ResponseWriter, r *http.Request) {
	action := r.FormValue("Action")
	respond := func(result string) {
		fmt.Fprintf(w, "<%[1]sResponse><%[1]sResult>%[2]s</%[1]sResult></%[1]sResponse>", action, result)
	}
	if action == "GetCallerIdentity" {
		if !c.intercept(w, r, "sts:"+action, "*") {
			respond("<Arn>arn:aws:sts::" + Account + ":assumed-role/" + Caller + "/run</Arn><Account>" + Account +
				"</Account>")
		}
		return
	}
	if isEC2(r) {
		c.serveEC2(w, r)
		return
	}
	if action == "GetOpenIDConnectProvider" {
		c.serveIssuer(w, r, respond)
		return
	}
	if policy := r.FormValue("PolicyArn"); action == "ListEntitiesForPolicy" {
		if !c.intercept(w, r, "iam:"+action, policy) {
			respond("<PolicyRoles>" + each("<member><RoleName>%s</RoleName></member>", c.Attached[policy]) +
				"</PolicyRoles>")
		}
		return
	}
	if c.servePolicies(w, r, respond) {
		return
	}
	element := strings.TrimPrefix(action, "Get")
	prefix, name := "arn:aws:iam::"+c.Account+":"+strings.ToLower(element)+"/", r.FormValue(element+"Name")
	if c.intercept(w, r, "iam:"+action, prefix+name) {
		return
	}
	for arn, created := range c.Created {
		if strings.HasPrefix(arn, prefix) && strings.EqualFold(arn[strings.LastIndexByte(arn, '/')+1:], name) {
			trust := "<AssumeRolePolicyDocument>" + url.PathEscape(c.Trust[arn]) + "</AssumeRolePolicyDocument>" +
				"<RoleLastUsed><Region>" + c.LastUsed[arn] + "</Region></RoleLastUsed>"
			if boundary := c.Boundaries[arn]; boundary != "" {
				trust += "<PermissionsBoundary><PermissionsBoundaryArn>" + boundary +
					"</PermissionsBoundaryArn></PermissionsBoundary>"
			}
			respond(fmt.Sprintf("<%[1]s><Arn>%[2]s</Arn><CreateDate>%[3]s</CreateDate>%[4]s</%[1]s>", element, arn,
				created.Format(time.RFC3339), trust))
			return
		}
	}
	fail(w, r, http.StatusNotFound, "NoSuchEntity")
}
