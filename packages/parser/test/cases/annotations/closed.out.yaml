ingress/holdfast:
  routes:
    Ingress/default/shop/rules[0].http.paths[0]:
      hosts: [{ table: ingress, pattern: shop.test }]
      matches: [{ path: { type: prefix, value: / } }]
      rank: 9999 default/shop Ingress 000000
      action: { type: respond, status: 503 }
      guarded: decoded
problems:
  Ingress/default/shop:
    - severity: error
      reason: SecretNotFound
      field: metadata.annotations[nginx.ingress.kubernetes.io/auth-secret]
      subject:
        annotation: auth-secret
        object: { kind: Secret, namespace: default, name: gone }
        missing: true
      message: 'closes the routes: Secret "default/gone" does not exist'
      cause: Secret "default/gone" does not exist
      fix: Put the output of htpasswd under its key auth.
