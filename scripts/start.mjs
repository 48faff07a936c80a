// Prints the manifests of examples/shop.
import "./build.mjs"
import { renderShop } from "./program.mjs"

process.stdout.write((await renderShop()).yaml)
