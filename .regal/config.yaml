capabilities:
  plus:
    builtins:
      - name: eksgate.model
        type: function
        decl:
          args:
            - type: string
          result:
            type: any
      - name: eksgate.hcl
        type: function
        decl:
          args:
            - type: any
          result:
            type: string
rules:
  idiomatic:
    # A rule's folder is named after its ID.
    directory-package-mismatch:
      level: ignore
    # eksgate finds the deny, warn and note rules itself.
    no-defined-entrypoint:
      level: ignore
  imports:
    # A constraint reads best as after.version, and Regal cannot follow an import of the input.
    avoid-importing-input:
      ignore:
        files: [policies/constraints/*]
    unresolved-reference:
      ignore:
        files: [policies/constraints/*]
      # Loaded from internal/dated/facts.json.
      except-paths:
        - data.dated
        - data.dated.**
  style:
    # A constraint's name stands alone in the docs, and its helpers are about the one request that is the input.
    rule-name-repeats-package:
      ignore:
        files: [policies/constraints/*]
    external-reference:
      ignore:
        files: [policies/constraints/*]
    # A rule's findings stand beside the facts that they share.
    messy-rule:
      level: ignore
    line-length:
      max-line-length: 120
