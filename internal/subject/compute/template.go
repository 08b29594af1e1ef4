package compute

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

var templateTypes = []string{"aws_launch_template"}

// template is a group's launch template. It has no resource when that is out of sight, or the group pins a version
// of it that the plan does not show.
type template struct {
	reading.Side
	isUsed bool
}

func templateOf(group reading.Side, block ...string) template {
	found := template{isUsed: len(group.Value(block...).Items()) > 0}
	if !found.isUsed {
		return found
	}
	var resource *planparse.Resource
	for _, attribute := range []string{"id", "name", "launch_template_id", "launch_template_name"} {
		if resource == nil && group.Raw(append(block, attribute)...).Set() {
			resource = group.Linked(templateTypes, append(block, attribute)...)
		}
	}
	if resource == nil {
		return found
	}
	found.Side = versionInUse(group.Like(resource), group.Raw(append(block, "version")...))
	return found
}

// versionInUse returns the side of a template that shows the version which a group names. Only the latest is ever
// shown.
func versionInUse(latest reading.Side, version val.Value) reading.Side {
	if version.Text() == "$Default" || !version.Set() {
		version = latest.Raw("default_version")
	}
	pinned, isNumber := version.Int()
	if !isNumber || latest.Action.Adds() {
		return latest
	}
	for _, side := range []reading.Side{latest, latest.Reader.Before(latest.Resource)} {
		if number, ok := side.Raw("latest_version").Int(); ok && number == pinned {
			return side
		}
	}
	return reading.Side{}
}

func (t template) address() string {
	if t.Resource == nil {
		return ""
	}
	return t.Address
}

// has reports whether the template is known to set an argument.
func (t template) has(path ...string) bool {
	if t.Resource == nil {
		return false
	}
	return slices.ContainsFunc(t.Value(path...).Leaves(), func(leaf val.Value) bool { return leaf.Text() != "" }) ||
		t.refersToNew(path)
}

func (t template) refersToNew(path []string) bool {
	return t.IsAfter && !t.Value(path...).Known() && slices.ContainsFunc(t.Argument(path...).Origins,
		func(o resolve.Origin) bool { return o.Unknown && len(o.Trace) == 1 })
}

func (t template) hopLimit() int {
	if t.Resource == nil {
		return 0
	}
	if t.Value("metadata_options", "http_endpoint").Text() == "disabled" {
		return 1
	}
	limit, _ := t.Value("metadata_options", "http_put_response_hop_limit").Int()
	return limit
}

func (t template) hasOptionalTokens() bool {
	return t.Resource != nil && t.Value("metadata_options", "http_tokens").Text() == "optional" &&
		t.Value("metadata_options", "http_endpoint").Text() != "disabled"
}

func (t template) securityGroups() fact.IDs {
	if t.Resource == nil {
		return fact.IDs{Partial: t.isUsed}
	}
	groups := t.IDs(cluster.GroupTypes, "vpc_security_group_ids")
	if len(t.Raw("network_interfaces").Items()) > 0 {
		onInterface := t.IDs(cluster.GroupTypes, "network_interfaces", "security_groups")
		groups = fact.IDs{
			List: append(groups.List, onInterface.List...), Partial: groups.Partial || onInterface.Partial,
		}
	}
	return groups
}

func (t template) asksForPublicAddress() bool {
	return t.Resource != nil && t.Value("network_interfaces", "associate_public_ip_address").Text() == "true"
}

func (t template) diskKeys() (keys []iam.KeyRef) {
	if t.Resource == nil {
		return nil
	}
	for i := range t.Peek("block_device_mappings").Items() {
		path := []string{"block_device_mappings", strconv.Itoa(i), "ebs", "kms_key_id"}
		if key := iam.KeyAt(t.Side, t.Value(path...), path...); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func (t template) role() string {
	if t.Resource == nil {
		return ""
	}
	profile := t.FirstLinked([]string{"aws_iam_instance_profile"}, "iam_instance_profile.arn",
		"iam_instance_profile.name")
	if profile == nil {
		return ""
	}
	return cmp.Or(t.Like(profile).Text("role_arn"), iam.RoleNamed(t.Like(profile), "role"))
}

// conflicts lists what EKS refuses when a managed group is sent with the template.
func (t template) conflicts(group reading.Side, sent []string) []eks.TemplateConflict {
	if !t.isUsed {
		return nil
	}
	var found []eks.TemplateConflict
	add := func(clashes bool, attribute, templateAttribute string) {
		if clashes {
			found = append(found, eks.TemplateConflict{Attribute: attribute, TemplateAttribute: templateAttribute})
		}
	}
	isCustom := t.has("image_id")
	for _, attribute := range []string{"version", "release_version"} {
		add(isCustom && slices.Contains(sent, attribute) && group.Text(attribute) != "", attribute, "image_id")
	}
	if slices.Contains(sent, "launch_template") {
		add(t.has("iam_instance_profile"), "", "iam_instance_profile")
		add(t.has("network_interfaces", "subnet_id"), "", "network_interfaces.subnet_id")
		add(t.has("vpc_security_group_ids") &&
			t.has("network_interfaces", "security_groups"), "", "network_interfaces.security_groups")
		add(t.has("instance_initiated_shutdown_behavior"), "", "instance_initiated_shutdown_behavior")
		add(t.Resource != nil && t.Flag("hibernation_options", "configured"), "", "hibernation_options")
	}
	if group.Action.Adds() {
		diskSize, _ := group.Value("disk_size").Int()
		add(diskSize > 0, "disk_size", "")
		add(len(group.Raw("remote_access").Items()) > 0, "remote_access", "")
		add(t.has("instance_type") && len(group.Texts("instance_types")) > 0, "instance_types", "instance_type")
		add(isCustom && cmp.Or(group.Text("ami_type"), "CUSTOM") != "CUSTOM", "ami_type", "image_id")
	}
	return found
}
