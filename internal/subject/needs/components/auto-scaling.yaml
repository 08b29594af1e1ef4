title: Auto Scaling
sources:
  - https://docs.aws.amazon.com/autoscaling/ec2/userguide/key-policy-requirements-EBS-encryption.html

iam:
  keys:
    - of: group-disks
      to: launch nodes with encrypted disks
      vital: true
      actions: [kms:CreateGrant, kms:GenerateDataKeyWithoutPlaintext, kms:Decrypt]
