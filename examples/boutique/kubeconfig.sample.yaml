# Made up, for rendering without a cluster.
apiVersion: v1
kind: Config
current-context: demo
contexts:
  - name: demo
    context: { cluster: demo, user: admin }
clusters:
  - name: demo
    cluster: { server: "https://192.0.2.10:6443" }
users:
  - name: admin
    user: { token: made-up-admin-token }
