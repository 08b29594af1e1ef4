# For .gitlab-ci.yml. One root module, in the folder infra.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

plan:
  stage: build
  image:
    name: hashicorp/terraform:1.15
    entrypoint: [""]
  script:
    - terraform -chdir=infra init -input=false
    - terraform -chdir=infra plan -input=false -out=tfplan
    - terraform -chdir=infra show -json tfplan > infra/plan.json
  artifacts:
    paths: [infra/plan.json]
    access: none # plan JSON holds secrets
    expire_in: 1 day

eksgate:
  stage: test
  image: golang:1.26
  before_script:
    - GOTOOLCHAIN=auto go install github.com/eksgate/eksgate/cmd/eksgate@main
  script:
    - target=origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    - git fetch --depth=1 origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/$target"
    - eksgate check --trust "refs/remotes/$target" --source infra --report-dir eksgate-report infra/plan.json
  artifacts:
    when: always
    reports:
      junit: eksgate-report/eksgate.xml
