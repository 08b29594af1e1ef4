# For .gitlab-ci.yml. One root module, in the folder infra.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

build-eksgate:
  stage: build
  image: golang:1.26
  script:
    - GOBIN=$CI_PROJECT_DIR/.bin CGO_ENABLED=0 GOTOOLCHAIN=auto go install github.com/eksgate/eksgate/cmd/eksgate@main
  artifacts:
    paths: [.bin/eksgate]
    expire_in: 1 day

# Plan JSON holds secrets, so one job plans and checks, and the plan is no artifact.
eksgate:
  stage: test
  image:
    name: hashicorp/terraform:1.15
    entrypoint: [""]
  before_script:
    - export PATH="$CI_PROJECT_DIR/.bin:$PATH"
    - terraform -chdir=infra init -input=false
    - terraform -chdir=infra plan -input=false -out=tfplan
    - terraform -chdir=infra show -json tfplan > infra/plan.json
  script:
    - target=origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    - git fetch --depth=1 origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/$target"
    - eksgate check --trust "refs/remotes/$target" --source infra --report-dir eksgate-report infra/plan.json
  artifacts:
    when: always
    reports:
      junit: eksgate-report/eksgate.xml
