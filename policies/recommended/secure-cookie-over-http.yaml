id: secure-cookie-over-http
severity: warning
summary: Cookies are marked secure, but AWX is served only on a plain node port.
explanation: >-
  A browser does not send a secure cookie over HTTP, so logging in fails with a CSRF error. Keep the setting only if a
  proxy in front of the node port serves HTTPS.
link: https://github.com/ansible/awx-operator/issues/892
kinds: [AWX]
path: [spec.csrf_cookie_secure, spec.session_cookie_secure]
onlyIfSet: true
when: >-
  value == 'True' && spec.?service_type.orValue('') in ['nodeport', 'NodePort']
  && spec.?ingress_type.orValue('none') == 'none'
message: >-
  The node port serves plain HTTP, over which a browser never sends a secure cookie, so nobody can log in there. Put
  HTTPS in front of it, or remove this field.
fail:
  - spec: {service_type: NodePort, csrf_cookie_secure: 'True'}
pass:
  - spec: {ingress_type: ingress, ingress_tls_secret: awx-tls, csrf_cookie_secure: 'True'}
