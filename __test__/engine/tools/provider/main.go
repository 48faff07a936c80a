// The real Kubernetes provider. Its own main embeds a generated schema that its Go module lacks;
// the engine asks for a schema only to generate code, so an empty one serves.
package main

import (
	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/version"
)

func main() {
	provider.Serve("kubernetes", version.Version, []byte(`{"name":"kubernetes"}`), nil)
}
