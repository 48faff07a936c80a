// Follows a page as its reader does, block by block.
//
//   sh      is run. A line that ends in `# exits with 1` must do so.
//   text    is what the block before it printed. `…` stands for anything in a line.
//   diff    is applied to the file that its first line names.
//   others  are written to the file that their first line names, or added to it after `, at the end`.
import fs from "node:fs"
import path from "node:path"
import { expect } from "vitest"
import { runProgram } from "../commands.ts"

/** A terminal, which keeps its folder and its variables from one command to the next. */
export class Reader {
  /** What the last commands printed. */
  output = ""

  constructor(
    public folder: string,
    public variables: Record<string, string>,
    private readonly stateFile: string,
  ) {}

  /** Runs commands, which must succeed. */
  async run(commands: string) {
    const script = commands.replace(
      /^(.*?) +# exits with (\d)$/gm,
      'status=0; $1 || status=$?; [ "$status" = $2 ]',
    )
    const save = `node -p 'JSON.stringify(process.env)' > '${this.stateFile}'`
    const args = ["-e", "-o", "pipefail", "-c", `exec 2>&1\n${script}\n${save}`]
    const { status, stdout } = await runProgram("bash", args, { cwd: this.folder, env: this.variables })
    expect(status, `${commands}\n${stdout}`).toBe(0)
    this.variables = JSON.parse(fs.readFileSync(this.stateFile, "utf8"))
    this.folder = this.variables.PWD
    this.output = stdout
  }

  /** Follows every code block of some Markdown. */
  async follow(markdown: string) {
    const blocks = [...markdown.matchAll(/^```(\w*)\n(.*?)^```/gms)]
    expect(blocks).not.toEqual([])
    for (const [, language, text] of blocks) {
      if (language === "sh") await this.run(text)
      else if (language === "text") this.compare(text)
      else this.edit(text, language === "diff")
    }
  }

  read(file: string) {
    return fs.readFileSync(path.join(this.folder, file), "utf8")
  }

  private compare(shown: string) {
    const squeezed = (text: string) => text.replace(/[ \t]+/g, " ")
    const parts = squeezed(shown).split(/…|\n/)
    let rest = squeezed(this.output)
    for (const part of parts.map(it => it.trim())) {
      expect(rest).toContain(part)
      rest = rest.slice(rest.indexOf(part) + part.length)
    }
  }

  private edit(text: string, isDiff: boolean) {
    const [heading, name, atEnd] = /^ ?(?:\/\/|#) ([\w./-]+\.\w+)(, at the end)?\n/.exec(text) ?? []
    if (!name) throw new Error(`This block names no file:\n${text}`)
    const body = text.slice(heading.length)
    const file = path.join(this.folder, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    if (atEnd) return fs.appendFileSync(file, body)
    if (!isDiff) return fs.writeFileSync(file, text)

    const without = (sign: string) => body.replace(new RegExp(`^\\${sign}.*\n`, "gm"), "").replace(/^./gm, "")
    const around = this.read(name).split(without("+"))
    expect(around, `${name} must have these lines once:\n${without("+")}`).toHaveLength(2)
    fs.writeFileSync(file, around.join(without("-")))
  }
}
