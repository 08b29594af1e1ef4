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
rules:
  idiomatic:
    # A rule's folder is named after its ID.
    directory-package-mismatch:
      level: ignore
    # eksgate finds the deny, warn and note rules itself.
    no-defined-entrypoint:
      level: ignore
