# METADATA
# description: The tags of the roles and policies that a cluster uses, with the provider's default tags.
# custom:
#   types: [aws_iam_role, aws_iam_policy, aws_iam_instance_profile, aws_iam_openid_connect_provider]
package eksgate.constraints.iam_tags

import data.eksgate.check
import input.after

# METADATA
# title: a tag has a character that IAM does not take
# custom:
#   attribute: tags_all
#   error: 'tags\.\d+\.member\.(key|value)'' failed to satisfy constraint: Member must satisfy regular'
#   fix: 'use letters, digits, spaces and the signs _ . : / = + - @'
#   source: iam/Tag
#   bad: {tags_all: {owners: "ops, web"}}
#   good: {tags_all: {owners: ops web}}
iam_tag_malformed contains check.on_tags($"has the tag {key} with the value {value}") if {
	some key, value in after.tags_all
	some text in [key, value]
	check.unlike(text, `^[\pL\pZ\pN_.:/=+@-]*$`)
}

# METADATA
# title: a tag is too long
# custom:
#   attribute: tags_all
#   error: 'tags\.\d+\.member\.(key|value)'' failed to satisfy constraint: Member must have length less'
#   fix: keep a key to 128 characters, and a value to 256
#   source: iam/Tag
#   bad: {tags_all: {note: {text_of: 257}}}
#   good: {tags_all: {note: {text_of: 256}}}
iam_tag_too_long contains check.on_tags($"has the tag {key}") if some key in check.long_tags

# METADATA
# title: it has more than 50 tags
# custom:
#   attribute: tags_all
#   fix: keep 50, with the provider's default tags
#   source: iam/CreateRole
#   bad: {tags_all: {map_of: 51}}
#   good: {tags_all: {map_of: 50}}
iam_too_many_tags contains check.on_tags($"has {size} tags") if size := check.beyond(after.tags_all, 50)

# METADATA
# title: two of its tags differ only in letter case
# custom:
#   attribute: tags_all
#   only: create
#   error: Duplicate tag keys found
#   fix: spell the key one way, also in the provider's default tags
#   source: iam/Tag
#   bad: {tags_all: {Team: ops, team: ops}}
#   good: {tags_all: {Team: ops}}
iam_tag_repeated contains check.on_tags($"has the tags {key} and {other}") if {
	input.type == "aws_iam_role" # the keys of a policy's tags are told apart
	some key, _ in after.tags_all
	some other, _ in after.tags_all
	key < other
	lower(key) == lower(other)
}
