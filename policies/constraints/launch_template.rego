# METADATA
# description: What EC2 refuses in a launch template that a cluster uses.
# custom:
#   types: [aws_launch_template]
package eksgate.constraints.launch_template

import data.eksgate.check
import input.after

# METADATA
# title: its user data is not in Base64
# description: >-
#   EC2 skips line breaks, and may do without the padding.
# custom:
#   attribute: user_data
#   error: Invalid BASE64 encoding of user data
#   fix: wrap it in base64encode, or read it with filebase64
#   source: ec2/RequestLaunchTemplateData
#   bad: {user_data: "#!/bin/bash"}
#   good: {user_data: {base64: "#!/bin/bash"}}
user_data_not_base64 contains "has plain text as its user data" if check.unlike(after.user_data, `^[\w+/=\s-]*$`)

# METADATA
# title: its user data is over 16 KB
# custom:
#   attribute: user_data
#   error: User data is limited to 16384 bytes
#   fix: move the bulk into the image, or have a short script fetch it
#   source: ec2/RequestLaunchTemplateData
#   bad: {user_data: {text_of: 21848}}
#   good: {user_data: {text_of: 21844}}
user_data_too_long contains $"has {bytes} bytes of user data, and the limit is 16,384" if {
	check.known(after.user_data)
	bytes := floor((count(regex.replace(after.user_data, `[\s=]`, "")) * 3) / 4)
	bytes > 16384
}

volumes contains volume if {
	some mapping in after.block_device_mappings
	some volume in mapping.ebs
}

# METADATA
# title: a volume has IOPS that its type does not take
# custom:
#   attribute: block_device_mappings
#   doubt: eksctl refuses this, but no refusal by EC2 is on record
#   fix: use the type gp3, io1 or io2, or leave iops out
#   source: eksctl/validation
#   both: {block_device_mappings.ebs.iops: 3000}
#   bad: {block_device_mappings.ebs.volume_type: gp2}
#   good: {block_device_mappings.ebs.volume_type: gp3}
volume_iops_unsupported contains $"sets iops for a volume of the type {volume.volume_type}" if {
	some volume in volumes
	check.above(volume.iops, 0)
	check.unlike(volume.volume_type, `^(gp3|io\d)$`)
}

# METADATA
# title: a volume has a throughput that its type does not take
# custom:
#   attribute: block_device_mappings
#   doubt: eksctl refuses this, but no refusal by EC2 is on record
#   fix: use the type gp3, or leave throughput out
#   source: eksctl/validation
#   both: {block_device_mappings.ebs.throughput: 250}
#   bad: {block_device_mappings.ebs.volume_type: gp2}
#   good: {block_device_mappings.ebs.volume_type: gp3}
volume_throughput_unsupported contains $"sets throughput for a volume of the type {volume.volume_type}" if {
	some volume in volumes
	check.above(volume.throughput, 0)
	check.unlike(volume.volume_type, `^gp3$`)
}

# METADATA
# title: a volume has a key and is not encrypted
# custom:
#   attribute: block_device_mappings
#   doubt: eksctl refuses this, but no refusal by EC2 is on record
#   fix: set encrypted to true
#   source: eksctl/validation
#   both: {block_device_mappings.ebs.kms_key_id: "arn:aws:kms:us-east-1:123456789012:key/1"}
#   bad: {block_device_mappings.ebs.encrypted: "false"}
#   good: {block_device_mappings.ebs.encrypted: "true"}
volume_key_without_encryption contains "sets kms_key_id for a volume with encryption off" if {
	some volume in volumes
	check.given(volume.kms_key_id)
	volume.encrypted in {"false", false}
}
