// The addon, by a path that is the same from lib/ and from dist/. We never import ourselves by name,
// since the package may be installed under another.
export * from "../index.js"
