// Loads a package from its folder. A peer may be an ES module, and then has to be imported by its entry.
exports.load = function load(folder) {
  const { type, main, exports } = require(`${folder}/package.json`)
  const entry = exports?.["."] ?? exports ?? main
  const file = `${folder}/${entry.import?.default ?? entry.import ?? entry.default ?? entry}`
  return type === "module" ? import(require("node:url").pathToFileURL(file)) : require(file)
}

/** A `require` as that package has it, so that a program shares its copy of Pulumi. */
exports.requireOf = folder => require("node:module").createRequire(`${folder}/package.json`)
