"""What EKS refuses, and what never becomes healthy, by AWS's user guide and API reference. Each check returns the complaint, or None."""

from __future__ import annotations

import re
from typing import Any

from moto.ec2.models import ec2_backends

Json = dict[str, Any]
PATIENCE = 30  # seconds that nodes wait for a CNI, and add-ons for nodes. EKS takes 20 minutes
DEPLOYMENTS = {"coredns", "aws-ebs-csi-driver", "aws-efs-csi-driver", "snapshot-controller", "metrics-server", "external-dns", "cert-manager"}
CNI_DAEMONS = {"aws-node", "cilium", "calico-node"}


def ec2(cluster: Json) -> Any:
    region, account = cluster["arn"].split(":")[3:5]
    return ec2_backends[account][region]


def minor(version: str) -> int:
    return int(version.split(".")[1])


def zones(cluster: Json, subnet_ids: list[str]) -> set[str] | None:
    """None when a subnet is made up."""
    known = {key: zone for zone, subnets in ec2(cluster).subnets.items() for key in subnets}
    return {known[s] for s in subnet_ids} if all(s in known for s in subnet_ids) else None


def template(cluster: Json, group: Json) -> Json:
    """The data of the group's launch template, when it has a real one."""
    spec = group.get("launchTemplate", {})
    real = next((t for t in ec2(cluster).launch_templates.values() if t.id == spec.get("id") or t.name == spec.get("name")), None)
    return real.get_version(spec.get("version", "$Default")).data if real else {}


def new_cluster(cluster: Json, subnet_ids: list[str]) -> str | None:
    if len(zones(cluster, subnet_ids) or subnet_ids) < 2:
        return "Subnets specified must be in at least two different AZs"
    return None


def cluster_subnets(cluster: Json, subnet_ids: list[str]) -> str | None:
    old, new = zones(cluster, cluster["resourcesVpcConfig"]["subnetIds"]), zones(cluster, subnet_ids)
    if old and new and old != new:
        return (f"Provided subnets belong to the AZs '{','.join(sorted(new))}'. But they should belong to "
                f"the exact set of AZs '{','.join(sorted(old))}' in which subnets were provided during cluster creation.")
    return None


def cluster_version(cluster: Json, groups: list[Json], version: str) -> str | None:
    if abs(minor(version) - minor(cluster["version"])) > 1:
        return f"Unsupported Kubernetes minor version update from {cluster['version']} to {version}"
    return next(filter(None, (skew(version, g["version"]) for g in groups)), None)


def skew(control_plane: str, nodes: str) -> str | None:
    if not 0 <= minor(control_plane) - minor(nodes) <= 3:
        return f"Nodegroup Kubernetes version {nodes} is not compatible with cluster Kubernetes version {control_plane}"
    return None


def node_group(cluster: Json, group: Json, sent: Json) -> str | None:
    """group is what exists, empty for a new one. Only what is sent is judged."""
    size = {**group.get("scalingConfig", {}), **sent.get("scalingConfig", {})}
    if size and size["minSize"] > size["desiredSize"]:
        return f"Minimum capacity {size['minSize']} can't be greater than desired size {size['desiredSize']}"
    if size and size["desiredSize"] > size["maxSize"]:
        return f"Desired capacity {size['desiredSize']} can't be greater than max size {size['maxSize']}"
    if group and not sent.keys() & {"version", "releaseVersion", "launchTemplate"}:
        return None
    version = sent.get("version") or group.get("version") or cluster["version"]
    ami_type, release = {**group, **sent}.get("amiType", "AL2023"), sent.get("releaseVersion", "")
    if ami_type.startswith("AL2_") and minor(version) > 32:
        return f"AMI Type {ami_type} is only supported for kubernetes versions 1.32 or earlier"
    if ami_type.startswith("AL2") and re.match(r"1\.\d+\.", release) and minor(release) != minor(version):
        return f"Requested release version {release} is not valid for kubernetes version {version}."
    return skew(cluster["version"], version) or (template_conflict(template(cluster, sent), sent) if "launchTemplate" in sent else None)


def template_conflict(data: Json, sent: Json) -> str | None:
    interfaces = data.get("NetworkInterfaces", [])
    custom = data.get("ImageId")
    conflicts = {
        "Disk size must be specified within the launch template.": sent.get("diskSize"),
        "Remote access configuration cannot be specified with a launch template.": sent.get("remoteAccess"),
        "Cannot specify instance types in launch template and API request": data.get("InstanceType") and sent.get("instanceTypes"),
        "Launch template should not specify an instance profile.": data.get("IamInstanceProfile"),
        "Launch template should not specify a subnet.": any(i.get("SubnetId") for i in interfaces),
        "Launch template should not specify a shutdown or hibernation behavior.":
            data.get("InstanceInitiatedShutdownBehavior")
            or str(data.get("HibernationOptions", {}).get("Configured")).lower() == "true",
        "Security groups cannot be specified for both the instance and a network interface.":
            data.get("SecurityGroupIds") and any(i.get("Groups") for i in interfaces),
        "You cannot specify the fields version or releaseVersion when using a custom AMI.": custom and sent.keys() & {"version", "releaseVersion"},
        "You cannot specify an AMI Type other than CUSTOM, when specifying an image id in your launch template.":
            custom and sent.get("amiType", "CUSTOM") != "CUSTOM",
    }
    return next((message for message, clash in conflicts.items() if clash), None)


def unhealthy(c: Any, kind: str, doc: Json) -> Json | None:
    """The health issue that keeps a new node group or add-on from becoming active."""
    if kind == "node-groups" and has_nodes(doc) and not has_cni(c):
        return {"code": "NodeCreationFailure", "message": "Unhealthy nodes in the kubernetes cluster", "resourceIds": ["i-0c1a57e2000000001"]}
    if kind == "addons" and doc["addonName"] in DEPLOYMENTS and not has_compute(c):
        return {"code": "InsufficientNumberOfReplicas", "resourceIds": [doc["addonName"]],
                "message": "The add-on is unhealthy because all deployments have all pods unscheduled: no nodes available to schedule pods"}
    return None


def has_nodes(group: Json) -> bool:
    return bool(group.get("scalingConfig", {}).get("desiredSize") != 0)


def has_cni(c: Any) -> bool:
    if c.doc.get("bootstrapSelfManagedAddons", True) or "vpc-cni" in c.kind("addons"):
        return True
    daemons = c.kube.http.get(c.kube.url + "/apis/apps/v1/daemonsets", timeout=30).json()["items"] if hasattr(c.kube, "http") else []
    return any(d["metadata"]["name"] in CNI_DAEMONS for d in daemons)


def has_compute(c: Any) -> bool:
    """An entry for a role that no managed group uses stands for self-managed nodes."""
    groups = c.kind("node-groups").values()
    own = {arn for arn, e in c.entries.items() if e["type"] == "EC2_LINUX"} - {g["nodeRole"] for g in groups}
    return bool(c.doc.get("computeConfig", {}).get("enabled") or c.kind("fargate-profiles") or own or any(map(has_nodes, groups)))
