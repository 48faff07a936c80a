// How the benchmarks print their figures.

/** Of an even count, the upper one. */
export const median = values => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]

/** Three significant digits. */
export const short = value => String(Number(value.toPrecision(3)))

/** The median, with the least and the greatest. */
export const summary = values =>
  `${short(median(values))} (${short(Math.min(...values))}–${short(Math.max(...values))})`

/** A Markdown table. */
export function table(headings, rows) {
  const widths = headings.map((heading, column) =>
    Math.max(heading.length, ...rows.map(row => String(row[column]).length)),
  )
  const line = cells => `| ${cells.map((cell, column) => String(cell).padEnd(widths[column])).join(" | ")} |`
  return [headings, widths.map(width => "-".repeat(width)), ...rows].map(line).join("\n").concat("\n")
}
