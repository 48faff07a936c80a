// Prints the manifests of examples/shop.
import "./build.mjs"
import { renderShop } from "./examples.mjs"

process.stdout.write((await renderShop()).yaml)
