apiVersion: v1
kind: ServiceAccount
metadata:
  name: aws-load-balancer-controller
