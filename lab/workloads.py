"""Which IAM role a new pod of each service account would get, by IRSA or Pod Identity."""

from __future__ import annotations

import json
import re
from typing import Any

from eks import ACCOUNT, REGION, Cluster, Json

ROLE, AUDIENCE = "eks.amazonaws.com/role-arn", "eks.amazonaws.com/audience"
AGENT = "eks-pod-identity-agent"
ADDON_ACCOUNTS = {
    "vpc-cni": "kube-system/aws-node", "aws-ebs-csi-driver": "kube-system/ebs-csi-controller-sa",
    "aws-efs-csi-driver": "kube-system/efs-csi-controller-sa", "aws-fsx-csi-driver": "kube-system/fsx-csi-controller-sa",
    "aws-mountpoint-s3-csi-driver": "kube-system/s3-csi-driver-sa", "external-dns": "external-dns/external-dns",
    "amazon-cloudwatch-observability": "amazon-cloudwatch/cloudwatch-agent",
}
DAEMONS = {"aws-node", "ebs-csi-node-sa", "efs-csi-node-sa", "fsx-csi-node-sa", "s3-csi-driver-sa", "cloudwatch-agent", "aws-for-fluent-bit"}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def like(text: str, pattern: str) -> bool:
    return bool(re.fullmatch(re.escape(pattern).replace(r"\*", ".*").replace(r"\?", "."), text))


def holds(test: str, wanted: list[str], value: str | None) -> bool:
    """One condition key. Only the String and Arn operators are modelled."""
    if value is None:
        return "Not" in test or test.endswith("IfExists") or test.startswith("ForAllValues:")
    return any(like(value, w) if "Like" in test or "Arn" in test else value == w for w in wanted) != ("Not" in test)


def trusts(role: Any, action: str, kind: str, callers: list[str], context: dict[str, str]) -> bool:
    keys, effects = {k.lower(): v for k, v in context.items()}, set()
    for s in listed(json.loads(role.assume_role_policy_document)["Statement"]):
        named = ["*"] if s.get("Principal") == "*" else listed(s.get("Principal", {}).get(kind, []))
        if ({"*", *callers} & set(named) and any(like(action.lower(), a.lower()) for a in listed(s.get("Action", [])))
                and all(holds(test, listed(wanted), keys.get(key.lower()))
                        for test, pairs in s.get("Condition", {}).items() for key, wanted in pairs.items())):
            effects.add(s["Effect"])
    return effects == {"Allow"}


def refusal(iam: Any, arn: str, actions: list[str], kind: str, callers: list[str], context: dict[str, str]) -> str:
    if f"::{ACCOUNT}:" not in arn:
        return ""  # another account's role is taken on trust
    role = next((r for r in iam.roles.values() if r.arn == arn), None)
    if role is None:
        return "the role does not exist"
    return next((f"the trust policy refuses {a}" for a in actions if not trusts(role, a, kind, callers, context)), "")


def objects(c: Cluster, path: str) -> list[Json]:
    """Everything listed at path, when the cluster has an API server."""
    return list(c.kube.http.get(c.kube.url + path, timeout=30).json()["items"]) if hasattr(c.kube, "http") else []


def runs_daemons(c: Cluster, namespace: str, name: str) -> bool:
    """Fargate takes no pod of a DaemonSet."""
    daemon_sets = objects(c, f"/apis/apps/v1/namespaces/{namespace}/daemonsets")
    return name in DAEMONS or any(d["spec"]["template"]["spec"].get("serviceAccountName", "default") == name for d in daemon_sets)


def by_irsa(iam: Any, c: Cluster, subject: str, notes: Json) -> Json:
    issuer, audience = c.doc["identity"]["oidc"]["issuer"].removeprefix("https://"), notes.get(AUDIENCE, "sts.amazonaws.com")
    provider = f"arn:aws:iam::{ACCOUNT}:oidc-provider/{issuer}"
    claims = {f"{issuer}:sub": "system:serviceaccount:" + subject.replace("/", ":"), f"{issuer}:aud": audience, f"{issuer}:oaud": audience}
    if f"::{ACCOUNT}:" in notes[ROLE] and audience not in getattr(iam.open_id_providers.get(provider), "client_id_list", []):
        return {"role": notes[ROLE], "obstacle": "no IAM OIDC provider for the issuer and audience"}
    return {"role": notes[ROLE], "obstacle": refusal(iam, notes[ROLE], ["sts:AssumeRoleWithWebIdentity"], "Federated", [provider], claims)}


def by_association(iam: Any, c: Cluster, link: Json, agent: bool) -> Json:
    first, target, namespace, name = link["roleArn"], link.get("targetRoleArn"), link["namespace"], link["serviceAccount"]
    tags = {"kubernetes-namespace": namespace, "kubernetes-service-account": name, "eks-cluster-name": c.doc["name"], "eks-cluster-arn": c.doc["arn"]}
    if link.get("disableSessionTags"):
        actions, context = ["sts:AssumeRole"], {"sts:ExternalId": f"{REGION}/{ACCOUNT}/{c.doc['name']}/{namespace}/{name}"}
    else:
        actions, context = ["sts:AssumeRole", "sts:TagSession"], {f"aws:RequestTag/{k}": v for k, v in tags.items()}
    selectors = [s for p in c.kind("fargate-profiles").values() for s in p["selectors"] if not s.get("labels")]
    if any(like(namespace, s["namespace"]) for s in selectors) and not runs_daemons(c, namespace, name):
        obstacle = "Fargate has no Pod Identity"
    elif not agent:
        obstacle = "no Pod Identity agent"
    else:
        source = {"aws:SourceAccount": ACCOUNT, "aws:SourceArn": c.doc["arn"]}
        obstacle = refusal(iam, first, actions, "Service", ["pods.eks.amazonaws.com"], context | source)
    if target and not obstacle:
        obstacle = refusal(iam, target, actions, "AWS", [first, f"arn:aws:iam::{ACCOUNT}:root"], context | {"aws:PrincipalArn": first})
    return {"role": target or first, "obstacle": obstacle}


def subjects(iam: Any, c: Cluster) -> Json:
    addons = c.kind("preserved-addons") | c.kind("addons")
    built_in = c.doc.get("computeConfig", {}).get("enabled") and not c.kind("node-groups")  # only Auto Mode's own nodes have it
    agent = bool(AGENT in addons or built_in or any(AGENT in d["metadata"]["name"] for d in objects(c, "/apis/apps/v1/daemonsets")))
    metadata = [account["metadata"] for account in objects(c, "/api/v1/serviceaccounts")]
    accounts = {f"{m['namespace']}/{m['name']}": m.get("annotations", {}) for m in metadata}
    for name in addons.keys() & ADDON_ACCOUNTS.keys():
        role = addons[name].get("serviceAccountRoleArn")
        accounts[ADDON_ACCOUNTS[name]] = accounts.get(ADDON_ACCOUNTS[name], {}) | ({ROLE: role} if role else {})
    rows = {s: by_irsa(iam, c, s, notes) for s, notes in accounts.items() if notes.get(ROLE)}
    for link in c.kind("pod-identity-associations").values():
        subject = f"{link['namespace']}/{link['serviceAccount']}"
        if agent or not link.get("ownerArn") or subject not in rows:  # an add-on given both keeps IRSA until there is an agent
            rows[subject] = by_association(iam, c, link, agent)
    earlier = c.kind("observed-subjects")  # one that named a role at an earlier look stays listed, unless it was seen to go
    earlier.update({s: {"seen": s in accounts} for s in rows})
    staying = [s for s, was in earlier.items() if s in accounts or not was["seen"]]
    return {s: rows.get(s, {"role": None, "obstacle": "names no role"}) for s in sorted(staying)}


def observe(cloud: Any, spec: Json) -> Json:
    """cluster -> namespace/service account -> its role, and what would keep a new pod from getting it."""
    return {name: subjects(cloud.iam, c) for name, c in cloud.eks.clusters.items()}
