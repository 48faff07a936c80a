// Inside a unit, Highstate's own Command runs kubectl: it downloads the program and writes the kubeconfig.
import type { ComponentResourceOptions, Input } from "@pulumi/pulumi"
import type { FileEntity } from "../native"
import { loadInUnit } from "../platform/optional"
import type { Command, Scripts } from "./command"

/** What is used of `@highstate/common`. */
interface Common {
  Command: new (name: string, args: object, opts: ComponentResourceOptions) => Command
  MaterializedFile: { for(file: FileEntity): { path: Input<string> } }
}

/** The platform fills in the braces. */
const KUBECTL = {
  url: "https://dl.k8s.io/release/v{version}/bin/linux/{arch}/kubectl",
  params: { version: "1.36.2", arch: ["amd64", "arm64"] },
  sha256: {
    "1.36.2-amd64": "1e9045ec32bea85da43de85f0065358529ea7c7a152eca78154fba5b58c27d82",
    "1.36.2-arm64": "c957eb8c4bea27a3bb35b269edd9082e27f027f7b76b20b5bf4afebc726c6d3e",
  },
}

type MakeCommand = (
  name: string,
  scripts: Scripts,
  kubeconfig: FileEntity,
  opts: ComponentResourceOptions,
) => Command

/** @internal What makes the platform's Command, if the program is a unit whose project has it. */
export async function platformKubectl(): Promise<MakeCommand | undefined> {
  const common = await loadInUnit<Common>("@highstate/common")
  if (!common) return undefined
  return (name, scripts, kubeconfig, opts) => {
    const file = common.MaterializedFile.for(kubeconfig)
    const tools = { files: [file], binaries: { kubectl: KUBECTL }, environment: { KUBECONFIG: file.path } }
    return new common.Command(name, { host: "local", ...scripts, ...tools }, opts)
  }
}
