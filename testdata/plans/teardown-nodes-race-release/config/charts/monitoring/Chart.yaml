apiVersion: v2
name: monitoring
version: 1.8.0
