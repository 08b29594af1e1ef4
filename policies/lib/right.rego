package eksgate.lib

scope_text(right) := "the cluster" if right.cluster_wide

else := $"namespace {right.scope}"

right_text(right) := $"{right.role} on {scope_text(right)}"

# The association or binding that gives a right.
right_step(right) := step(right, "", $"{label(right, "the cluster")} gives {right_text(right)}{_through(right)}")

_through(right) := $" to {right.via}" if not right.via in {"access-policy", "creator", "unknown"}

else := ""
