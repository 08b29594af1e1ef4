apiVersion: v2
name: karpenter
version: 1.2.1
appVersion: 1.2.1
