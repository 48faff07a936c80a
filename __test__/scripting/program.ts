// What the suites of components share.
import * as k8s from "../../dist/index.js"
import { makeCluster } from "../support.ts"

export const newNamespace = () => k8s.Namespace.create("app", { cluster: makeCluster() })

export const bundleOf = (environment, more = {}) =>
  new k8s.ScriptBundle("tools", {
    distribution: "alpine",
    environment,
    ...more,
    namespace: more.namespace ?? newNamespace(),
  })

export const manifestOf = ({ manifests }, kind: string) => manifests.find(it => it.kind === kind)
