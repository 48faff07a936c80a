// What `require` gets of an entry that has to be an ES module: a unit's, or the one for vitest.
export {}

throw new Error("This entry of highstate-k8s-native is an ES module. Load it with import, not with require.")
