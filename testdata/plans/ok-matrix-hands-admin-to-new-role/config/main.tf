locals {
  clusters = ["indigo", "ivory"]
  teams = {
    core  = { indigo = "ClusterAdmin" }
    data  = { indigo = "View", ivory = "Admin" }
    infra = { ivory = "ClusterAdmin" }
  }

  grants = flatten([
    for team, levels in local.teams : [
      for cluster, policy in levels : { team = team, cluster = cluster, policy = policy }
    ]
  ])
}

module "k8s" {
  source = "./modules/control-plane"
  count  = length(local.clusters)

  name = local.clusters[count.index]
}

module "team" {
  source   = "./modules/role"
  for_each = local.teams

  name = "team-${each.key}"
}

module "grant" {
  source   = "./modules/grant"
  for_each = { for g in local.grants : "${g.cluster}/${g.team}" => g }

  cluster   = module.k8s[index(local.clusters, each.value.cluster)].name
  principal = module.team[each.value.team].arn
  policy    = each.value.policy
}
