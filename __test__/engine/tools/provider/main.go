// The real Kubernetes provider. Its own main embeds a generated schema that its Go module lacks.
package main

import (
	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/version"
)

// The provider reads its schema only to learn which fields of an imported object are inputs.
// So a kind that a test imports must be listed here.
const schema = `{"name": "kubernetes", "resources": {
	"kubernetes:apps/v1:Deployment": {"inputProperties": {"apiVersion": {}, "kind": {}, "metadata": {}, "spec": {}}}
}}`

func main() {
	provider.Serve("kubernetes", version.Version, []byte(schema), nil)
}
