package livetest

import (
	"net/http"
	"strconv"
	"strings"
)

func (c *Cloud) listPodIdentities(cluster *Cluster, r *http.Request) object {
	var ids []string
	for i := range cluster.PodIdentities {
		ids = append(ids, strconv.Itoa(i))
	}
	return page(c, r, "associations", ids, func(id string) any { return object{"associationId": id} })
}

func describePodIdentity(cluster *Cluster, r *http.Request) object {
	i, _ := strconv.Atoi(r.PathValue("id")) // listPodIdentities made it
	return object{"association": cluster.PodIdentities[i]}
}

func (c *Cloud) serveIssuer(w http.ResponseWriter, r *http.Request, respond func(string)) {
	arn := r.FormValue("OpenIDConnectProviderArn")
	if c.intercept(w, r, "iam:GetOpenIDConnectProvider", arn) {
		return
	}
	_, host, _ := strings.Cut(arn, "oidc-provider/")
	if c.Audiences[host] == nil {
		fail(w, r, http.StatusNotFound, "NoSuchEntity")
		return
	}
	respond("<ClientIDList><member>" + strings.Join(c.Audiences[host], "</member><member>") +
		"</member></ClientIDList>")
}
