# Gate a lit suite on five toolkits, in four shards. Copy this into .gitlab-ci.yml.
variables:
  GIT_SUBMODULE_STRATEGY: normal
  PTXPROBE_SOURCE: ./third_party/ptxprobe # A submodule, or a git+https URL.
  PTXPROBE_HOME: $CI_PROJECT_DIR/.ptxprobe
  TOOLKITS: 11.8 12.4 12.9 13.0 13.5

default:
  image: python:3.13
  before_script:
    - pip install "$PTXPROBE_SOURCE" llvmlite

ptxas-test:
  parallel: 4
  cache:
    key: ptxprobe-toolkits
    paths: [.ptxprobe/toolkits]
  script:
    - ptxprobe install $TOOLKITS
    - mkdir -p shards
    # Status 1 is left to the gate, which knows the baseline. Status 2 fails the job.
    - >-
      ptxprobe test tests $(printf -- '--ptxas=%s ' $TOOLKITS) -v
      --num-shards "$CI_NODE_TOTAL" --run-shard "$CI_NODE_INDEX"
      --output "shards/$CI_NODE_INDEX.json" || [ $? = 1 ]
  artifacts:
    paths: [shards]

ptxas-gate:
  needs: [ptxas-test]
  script:
    - ptxprobe lint tests
    - ptxprobe merge shards --baseline baseline.json --junit report.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: report.xml
