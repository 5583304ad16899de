version: v2
clean: true
managed:
  enabled: true
  disable:
    - path: google
  override:
    - file_option: go_package_prefix
      value: starterbot/gen
plugins:
  - local: [go, tool, protoc-gen-go]
    out: gen
    opt: paths=source_relative
  - local: [go, tool, protoc-gen-go-grpc]
    out: gen
    opt: paths=source_relative
