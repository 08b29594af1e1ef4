"""A cluster's Kubernetes side: a real kube-apiserver, or only its aws-auth data when none is needed."""

from __future__ import annotations

import json
import subprocess
import time
from pathlib import Path

import requests

from eks import Json, endpoint_host

AWS_AUTH = "/api/v1/namespaces/kube-system/configmaps"


def rules_of(roles: list[Json]) -> set[str]:
    return {json.dumps(rule, sort_keys=True) for role in roles for rule in role.get("rules") or []}


def selects(aggregate: Json, role: Json) -> bool:
    labels = role["metadata"].get("labels", {}).items()
    return any(s["matchLabels"].items() <= labels for s in aggregate["aggregationRule"]["clusterRoleSelectors"])


class MemoryKube:
    def __init__(self) -> None:
        self.data: dict[str, str] | None = None

    def start(self) -> None:
        pass

    def read_aws_auth(self) -> dict[str, str] | None:
        return self.data

    def write_aws_auth(self, data: dict[str, str]) -> None:
        self.data = {**(self.data or {}), **data}


class RealKube:
    """etcd and kube-apiserver on 127.0.0.(10+n), asking the lab about each token and about what RBAC does not allow."""

    def __init__(self, n: int, work: Path, bin_dir: Path, processes: list[subprocess.Popen[bytes]], controllers: bool) -> None:
        ip, home = f"127.0.0.{10 + n}", work / f"kube{n}"
        home.mkdir()
        (home / "tokens.csv").write_text("lab-root,eks:lab,0,system:masters\n")
        self.url = "https://" + endpoint_host(n).lower()
        for name, server, user in [("authenticate", f"https://lab.test/authenticate/{n}", {}),
                                   ("authorize", f"https://lab.test/authorize/{n}", {}), ("root", self.url, {"token": "lab-root"})]:
            (home / name).write_text(json.dumps({
                "apiVersion": "v1", "kind": "Config", "current-context": "lab",
                "clusters": [{"name": "lab", "cluster": {"server": server, "certificate-authority": str(work / "ca.pem")}}],
                "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}], "users": [{"name": "lab", "user": user}],
            }))
        etcd = f"http://{ip}:2379"
        self.commands: list[list[str | Path]] = [
            [bin_dir / "etcd", "--data-dir", home / "etcd", "--unsafe-no-fsync", "--listen-client-urls", etcd,
             "--advertise-client-urls", etcd, "--listen-peer-urls", f"http://{ip}:2380"],
            [bin_dir / "kube-apiserver", f"--etcd-servers={etcd}", f"--bind-address={ip}", f"--advertise-address={ip}", "--secure-port=443",
             "--endpoint-reconciler-type=none", f"--tls-cert-file={work}/cert.pem", f"--tls-private-key-file={work}/key.pem",
             f"--service-account-key-file={work}/key.pem", f"--service-account-signing-key-file={work}/key.pem",
             "--service-account-issuer=https://lab.test", "--service-cluster-ip-range=172.20.0.0/16", "--authorization-mode=RBAC,Webhook",
             f"--token-auth-file={home}/tokens.csv", f"--authentication-token-webhook-config-file={home}/authenticate",
             "--authentication-token-webhook-version=v1", "--authentication-token-webhook-cache-ttl=0s",
             f"--authorization-webhook-config-file={home}/authorize", "--authorization-webhook-version=v1",
             "--authorization-webhook-cache-authorized-ttl=0s", "--authorization-webhook-cache-unauthorized-ttl=0s"],
        ]
        self.home, self.bin_dir, self.processes, self.controllers = home, bin_dir, processes, controllers
        self.start()

    def start(self) -> None:
        log = (self.home / "log").open("ab")
        self.started = [subprocess.Popen(c, stdout=log, stderr=log) for c in self.commands]
        self.processes += self.started
        self.http = requests.Session()
        self.http.trust_env, self.http.verify = False, str(self.home.parent / "ca.pem")
        self.http.headers["Authorization"] = "Bearer lab-root"
        self.wait()
        if self.controllers:
            self.processes.append(subprocess.Popen(
                [self.bin_dir / "kube-controller-manager", f"--kubeconfig={self.home}/root", "--leader-elect=false", "--secure-port=0",
                 "--controllers=clusterrole-aggregation-controller,namespace-controller"], stdout=log, stderr=log))

    def wait(self) -> None:
        for _ in range(400):
            if any(p.poll() is not None for p in self.started):
                break
            try:
                if self.http.get(self.url + "/readyz", timeout=2).ok:
                    return
            except requests.RequestException:
                pass
            time.sleep(0.3)
        raise RuntimeError("kube-apiserver did not become ready")

    def await_aggregation(self) -> None:
        """Until each aggregated ClusterRole holds exactly the rules of those that it selects by matchLabels."""
        for _ in range(200):
            roles = self.http.get(f"{self.url}/apis/rbac.authorization.k8s.io/v1/clusterroles", timeout=30).json()["items"]
            settled = all(rules_of([role]) == rules_of([r for r in roles if r is not role and selects(role, r)])
                          for role in roles if "aggregationRule" in role)
            time.sleep(0.5)  # also lets the authorizer's cache catch up
            if settled:
                return
        raise RuntimeError("ClusterRoles were not aggregated")

    def allows(self, user: Json, attributes: Json) -> bool:
        spec = {"user": user["username"], "groups": [*user["groups"], "system:authenticated"], "extra": user["extra"],
                "resourceAttributes": attributes}
        reply = self.http.post(f"{self.url}/apis/authorization.k8s.io/v1/subjectaccessreviews", json={"spec": spec}, timeout=60)
        reply.raise_for_status()
        status = reply.json()["status"]
        if "lab.test" in status.get("evaluationError", ""):  # a webhook that did not answer is not a refusal
            raise RuntimeError(status["evaluationError"])
        return bool(status["allowed"])

    def read_aws_auth(self) -> dict[str, str] | None:
        reply = self.http.get(f"{self.url}{AWS_AUTH}/aws-auth", timeout=30)
        return reply.json().get("data", {}) if reply.ok else None

    def write_aws_auth(self, data: dict[str, str]) -> None:
        manager = {"fieldManager": "vpcLambda"}  # the manager that EKS itself writes aws-auth as
        if self.read_aws_auth() is None:
            body = {"metadata": {"name": "aws-auth"}, "data": data}
            reply = self.http.post(self.url + AWS_AUTH, json=body, params=manager, timeout=30)
        else:
            reply = self.http.patch(f"{self.url}{AWS_AUTH}/aws-auth", json={"data": data}, params=manager, timeout=30,
                                    headers={"Content-Type": "application/merge-patch+json"})
        reply.raise_for_status()
