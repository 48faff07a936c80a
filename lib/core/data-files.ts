// The data of a ConfigMap or a Secret, from files.
import type { Input } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import { dataWithFiles, ignoredDataArguments } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import type { Pending } from "../runtime/settled"
import type { InputArray } from "./common"

/**
 * Files that become keys of a ConfigMap or a Secret, beside those that you give as values.
 *
 * - A relative path starts from the working directory, which under `pulumi up` is the program's folder.
 * - The bytes are taken as they are, without paths, dates or permissions. If Git converts line endings on one of
 *   your machines, mark the files `-text` in `.gitattributes`, or each machine will update the other's object.
 * - In a ConfigMap, UTF-8 text goes into `data`, and anything else into `binaryData`. In a Secret every file goes
 *   into `data`, which is encrypted in the state.
 * - These are errors: a missing file, a pipe or a device, a key that is given twice, a key with anything but
 *   letters, digits, `-`, `.` and `_`, and more than 1 MiB of values in all. No error shows a file's content.
 */
export type DataFileArgs = {
  /**
   * Paths, each of which becomes the key of its file's name, or an object that gives each key its path:
   * `["conf/nginx.conf"]` or `{ "tls.key": "keys/server.pem" }`. Links are followed. The default is none.
   */
  files?: InputArray<string> | Input<Record<string, Input<string>>>
  /**
   * A folder, each of whose files becomes the key of its name. The default is none.
   *
   * Names that start with a dot, such as `.env` and `.git`, are left out, and so are `Thumbs.db` and `desktop.ini`.
   * List such a file in `files` if you want it. A subfolder is left out with a warning, since a key cannot have a
   * slash. A link to a file outside the folder is an error, and so are no files at all and over 10,000 entries.
   */
  folder?: Input<string>
}

/** The values as text and in base64. */
type Values = { text: unknown; encoded: unknown }

/** What the files alone hold. A preview has that even while a value beside them is unknown. */
export function filesAlone({ files, folder }: DataFileArgs, about?: string): Pending<{ encoded?: object }> {
  return cross(dataWithFiles, { isSecret: true, files, folder }, { about })
}

/** The given values with those of the files, if the arguments have any. A misspelt argument draws a warning. */
export function withFiles(
  about: string,
  args: DataFileArgs,
  given: Values & { isSecret: boolean },
): ((part: keyof Values) => Pending<unknown>) | undefined {
  const keys = Object.entries(args).flatMap(([key, value]) => (value == null ? [] : [key]))
  for (const warning of ignoredDataArguments({ isSecret: given.isSecret, keys }))
    log.warn(`${about}: ${warning}`)
  const { files, folder } = args
  if (files === undefined && folder === undefined) return undefined
  const all = cross(dataWithFiles, { ...given, files, folder }, { about, warningsOf }).then(async it => {
    // A missing file fails the preview, and not the update halfway.
    if (!it.known) await filesAlone({ files, folder }, about)
    return it
  })
  return async part => {
    const values = (await all).member(part)
    if (values.value === undefined) return values.revealed()
    return given.isSecret ? values.concealed() : values
  }
}
