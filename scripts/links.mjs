// Finds the broken links of Markdown files.
import fs from "node:fs"
import path from "node:path"

/** Markdown without its code blocks. */
export const proseOf = markdown => markdown.replace(/^ *```.*?^ *```/gms, "")

const read = file => proseOf(fs.readFileSync(file, "utf8"))

/** The anchors that GitHub gives a page. */
function anchorsOf(file) {
  const anchors = new Set([...read(file).matchAll(/<a id="([^"]+)"/g)].map(([, id]) => id))
  const counts = new Map()
  for (const [, heading] of read(file).matchAll(/^#+ (.*?)\r?$/gm)) {
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-")
    const count = counts.get(slug) ?? 0
    anchors.add(count === 0 ? slug : `${slug}-${count}`)
    counts.set(slug, count + 1)
  }
  return anchors
}

/** Each link to a file or a heading that does not exist, as `page: target`. URLs are not followed. */
export function brokenLinks(pages) {
  return pages.flatMap(page => {
    const links = read(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)
    return [...links].flatMap(([, target]) => {
      const [name, anchor] = decodeURI(target).split("#")
      const file = name ? path.resolve(path.dirname(page), name) : page
      return fs.existsSync(file) && (!anchor || anchorsOf(file).has(anchor)) ? [] : [`${page}: ${target}`]
    })
  })
}
