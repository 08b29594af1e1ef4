"""Runs one scenario with real Terraform, and records its plan and what applying that plan did."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import rights
import workloads
from cloud import Cloud, access_key
from eks import REGION, Json

HOME = Path(os.environ["LAB_HOME"])
ENGINES = {"terraform": "current/bin/terraform", "terraform-1.5": "aws5/bin/terraform", "tofu": "current/bin/tofu"}
# Stands in for `aws eks get-token` in a provider's exec block.
AWS_CLI = """#!/bin/sh
for arg; do
  [ "$flag" = --role-arn ] && AWS_ACCESS_KEY_ID=LAB$(printf %s "${arg##*/}" | od -An -v -tx1 | tr -d ' \\n' | tr a-f A-F)
  flag=$arg
done
printf '{"kind":"ExecCredential","apiVersion":"client.authentication.k8s.io/v1beta1","status":{"token":"k8s-aws-v1.%s"}}' \\
  "$(printf %s "$AWS_ACCESS_KEY_ID" | base64 -w0 | tr '+/' '-_' | tr -d =)"
"""


class Run:
    def __init__(self, scenario: Path, work: Path, serves_kubernetes: bool = False) -> None:
        self.scenario, self.work, self.root = scenario, work, work / "infra"
        self.spec: Json = json.loads((scenario / "scenario.json").read_text())
        self.units: list[str] = self.spec.get("units", ["."])
        needs_kube = any('provider "kubernetes"' in f.read_text() or 'provider "helm"' in f.read_text() for f in scenario.rglob("*.tf"))
        self.patience = 400  # seconds for one command
        asks = "questions" in self.spec
        self.cloud = Cloud(work, HOME / "modules", HOME / "kube/bin" if needs_kube or asks or serves_kubernetes else None, controllers=asks)
        for role in ["ci-deployer", *self.spec.get("roles", [])]:
            self.cloud.create_role(role)
        (work / "aws").write_text(AWS_CLI)
        (work / "aws").chmod(0o755)
        (work / "cli.tfrc").write_text(f'provider_installation {{\n filesystem_mirror {{ path = "{HOME}/providers" }}\n}}\n')
        self.env = {
            "PATH": f"{work}:{HOME}/current/bin:/usr/bin:/bin", "HOME": str(work), "TF_CLI_CONFIG_FILE": f"{work}/cli.tfrc",
            "CHECKPOINT_DISABLE": "1", "TF_IN_AUTOMATION": "1", "TF_INPUT": "0", "SSL_CERT_FILE": f"{work}/ca.pem",
            "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": REGION, "AWS_MAX_ATTEMPTS": "2", "GOGC": "400",
            "AWS_ACCESS_KEY_ID": access_key("ci-deployer"), "AWS_SECRET_ACCESS_KEY": "lab",
        }

    def tf(self, *args: str, unit: str = ".", check: bool = True) -> subprocess.CompletedProcess[str]:
        engine = HOME / ENGINES[self.spec.get("engine", "terraform")]
        wrapper: list[str | Path] = [engine]
        if (self.root / unit / "terragrunt.hcl").exists():
            wrapper = [HOME / "terragrunt/bin/terragrunt", "run", "--tf-path", engine, "--non-interactive", "--log-disable", "--"]
        done = subprocess.run([*wrapper, *args], cwd=self.root / unit, env=self.env, text=True, timeout=self.patience, check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if check and done.returncode:
            sys.exit(f"{self.scenario.name}: {' '.join(args)} failed:\n{done.stdout[-3000:]}")
        return done

    def use(self, folder: str) -> None:
        for old in [f for f in self.root.rglob("*.tf") if not {".terraform", ".terragrunt-cache"} & set(f.parts)]:
            old.unlink()
        shutil.copytree(self.scenario / folder, self.root, dirs_exist_ok=True)
        for unit in self.units:
            if (self.root / unit / "terragrunt.hcl").exists():
                continue  # it needs the outputs of its dependencies first, and initialises itself
            self.tf("init", "-upgrade", "-no-color", unit=unit)
            lock = self.root / unit / ".terraform.lock.hcl"  # without hashes, each command skips rehashing a 900 MB provider
            if lock.exists():
                lock.write_text(re.sub(r"  hashes = \[[^]]*\]\n", "", lock.read_text()))

    def step(self, step: Json) -> None:
        match step:
            case {"apply": folder}:
                self.use(folder)
                for unit in self.units:
                    if "first" in step:  # kubernetes_manifest cannot be planned until its cluster exists
                        self.tf("apply", "-auto-approve", "-no-color", f"-target={step['first']}", unit=unit)
                    self.tf("apply", "-auto-approve", "-no-color", "-parallelism=30", unit=unit,
                            check=not step.get("may_fail"))
            case {"terraform": args}:
                self.tf(*args, unit=step.get("unit", "."))
            case {"caller": role}:
                self.env["AWS_ACCESS_KEY_ID"] = access_key(role)
            case {"delete_role": role}:
                self.cloud.delete_role(role)
            case {"create_role": role}:
                self.cloud.create_role(role)
            case {"write": path, "text": text}:
                (self.work / path).parent.mkdir(parents=True, exist_ok=True)
                (self.work / path).write_text(text)
            case {"eks": [method, path, body]}:
                self.cloud.eks.handle(method, path, {}, body, self.cloud.role_arn("ci-deployer"))
            case {"cluster": name, "add_map_roles": text}:
                kube = self.cloud.eks.clusters[name].kube
                kube.write_aws_auth({"mapRoles": (kube.read_aws_auth() or {}).get("mapRoles", "") + text})
            case {"cluster": name, "identity_provider_status": status}:
                for config in self.cloud.eks.clusters[name].kind("identity-providers").values():
                    config["status"] = status
            case _:
                sys.exit(f"unknown step {step}")

    def prepare(self) -> None:
        for step in self.spec.get("steps", []):
            self.step(step)

    def plan(self, out: Path) -> bool:
        self.prepare()
        self.use("config")
        return self.plan_as_it_is(out)

    def plan_as_it_is(self, out: Path) -> bool:
        if "units" in self.spec:
            return self.plan_units(out)
        args = self.spec.get("plan_args", [])
        planned = self.tf("plan", "-out=tfplan", *args, check=False)
        if planned.returncode:
            (out / "plan.log").write_text(planned.stdout)
            (out / "plan.jsonl").write_text(self.tf("plan", "-json", *args, check=False).stdout)
        if (self.root / "tfplan").exists():
            (out / "plan.json").write_text(self.tf("show", "-json", "tfplan").stdout)
            if self.spec.get("keep_binary_plan"):
                shutil.copy(self.root / "tfplan", out)
        return planned.returncode == 0

    def plan_units(self, out: Path) -> bool:
        """Plans every unit before any is applied, as a pull request does, in Terragrunt's layout."""
        for unit in self.units:
            self.tf("plan", "-out=tfplan", unit=unit)
            (out / "plans" / unit).mkdir(parents=True, exist_ok=True)
            (out / "plans" / unit / "tfplan.json").write_text(self.tf("show", "-json", "tfplan", unit=unit).stdout)
        return True

    def observe(self, when: str) -> Json:
        seen = {"access": self.cloud.access(), "role_policies": self.cloud.role_policies(),
                "endpoints": {name: c.doc["endpoint"] for name, c in self.cloud.eks.clusters.items()},
                "workloads": workloads.observe(self.cloud, self.spec), "rights": rights.observe(self.cloud, self.spec)}
        return {f"{what}_{when}": value for what, value in seen.items()}

    def apply(self, out: Path, planned: bool) -> None:
        outcome: Json = {"plan": "ok" if planned else "failed", **self.observe("before")}
        for unit in self.units if planned else []:
            applied = self.tf("apply", "-no-color", "-parallelism=30", "tfplan", unit=unit, check=False)
            outcome |= {"apply": "failed" if applied.returncode else "ok", **self.observe("after"),
                        "errors": [line for line in applied.stdout.splitlines() if line.startswith("Error:")]}
            if applied.returncode:
                (out / "apply.log").write_text(applied.stdout)
                break
        (out / "outcome.json").write_text(json.dumps(outcome, indent=1) + "\n")


def main() -> int:
    scenario, out, *command = sys.argv[1:]
    out_dir = Path(out).resolve()
    out_dir.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        run = Run(Path(scenario).resolve(), Path(work))
        try:
            planned = run.plan(out_dir)
            if command:
                return subprocess.run(command, cwd=run.root, env={**run.env, "PLAN": str(out_dir / "plan.json")}, check=False).returncode
            run.apply(out_dir, planned)
        finally:
            run.cloud.close()
    return 0


if __name__ == "__main__":
    sys.exit(main())
