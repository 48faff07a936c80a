// The addon with its internal bindings, by a path that is the same from lib/ and from dist/.
// We never import ourselves by name, since the package may be installed under another.
export * from "../addon.js"
