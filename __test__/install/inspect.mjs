// Checks what can be checked of a prebuilt binary without running it. It needs LLVM's llvm-objdump and llvm-nm.
//
//   node __test__/install/inspect.mjs <platform>
import assert from "node:assert/strict"
import { createHash } from "node:crypto"
import fs from "node:fs"
import { GLIBC, PLATFORMS } from "../../scripts/platforms.mjs"
import { output } from "../../scripts/shell.mjs"

/** The oldest macOS that Node 24 runs on. */
const MACOS = "13.5"
const ENTRY = "napi_register_module_v1"

const { name, binary } = PLATFORMS.find(it => it.name === process.argv[2])
const [system, cpu, libc] = name.split("-")
const headers = output("llvm-objdump", ["--private-headers", binary])
const symbols = (...flags) => output("llvm-nm", [...flags, binary])
const all = (pattern, text = headers) => [...text.matchAll(pattern)].map(match => match[1])
const byVersion = (a, b) => a.localeCompare(b, "en", { numeric: true })

function assertAll(what, names, allowed) {
  const others = names.filter(it => !allowed.test(it))
  assert.deepEqual(others, [], `${name} needs ${what} that the system lacks: ${others}`)
}

function linux() {
  assert.match(headers, cpu === "x64" ? /format elf64-x86-64/ : /format elf64-littleaarch64/)
  assert.match(symbols("--dynamic", "--defined-only"), new RegExp(` T ${ENTRY}$`, "m"))
  const libraries = all(/NEEDED +(\S+)/g)
  const glibc = all(/GLIBC_([\d.]+)/g)
    .sort(byVersion)
    .at(-1)
  if (libc === "musl") assert.deepEqual({ libraries, glibc }, { libraries: ["libc.so"], glibc: undefined })
  else assert(byVersion(glibc, GLIBC) <= 0, `${name} needs glibc ${glibc}`)
  assertAll("libraries", libraries, /^(lib(c|m|dl|pthread|rt|util)\.so|ld-linux)/)
  return { libraries, ...(glibc && { glibc }) }
}

/** Apple silicon ends a process that loads a page whose hash is not the one in the signature. */
function signedPages() {
  const file = fs.readFileSync(binary)
  const signature = file.subarray(Number(all(/LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)/g)[0]))
  const directory = signature.subarray(signature.readUInt32BE(16))
  assert.equal(directory.readUInt32BE(0), 0xfade0c02, `${name} has no signature`)
  const [hashes, count, end] = [16, 28, 32].map(offset => directory.readUInt32BE(offset))
  const size = 2 ** directory[39]
  assert.equal(end, signature.byteOffset - file.byteOffset, "the signature does not cover the file")
  for (let page = 0; page < count; page++) {
    const hash = createHash("sha256").update(file.subarray(page * size, Math.min(end, (page + 1) * size)))
    assert.deepEqual(hash.digest(), directory.subarray(hashes + page * 32, hashes + (page + 1) * 32))
  }
  return count
}

function darwin() {
  assert.match(headers, new RegExp(`MH_MAGIC_64 +${cpu === "x64" ? "X86_64" : "ARM64"} .* DYLIB `))
  assert.match(symbols("--extern-only", "--defined-only"), new RegExp(` T _${ENTRY}$`, "m"))
  const libraries = all(/LC_LOAD_DYLIB\s+cmdsize \d+\s+name (\S+)/g)
  assertAll("libraries", libraries, /^\/(usr\/lib|System\/Library\/Frameworks)\//)
  // No linker has checked these, so each must be one of the two frameworks', and those must be loaded.
  const unbound = all(/external (\S+)(?: \(dynamically looked up\))?$/gm, symbols("-m", "--undefined-only"))
  assertAll("symbols", unbound, /^_k?(CF|Sec|Authorization|CMS|SSL)[A-Z]/)
  for (const framework of ["CoreFoundation", "Security"]) assert.match(`${libraries}`, new RegExp(framework))
  const [macos] = all(/(?:minos|LC_VERSION_MIN_MACOSX\s+cmdsize \d+\s+version) ([\d.]+)/g)
  assert(byVersion(macos, MACOS) <= 0, `${name} needs macOS ${macos}`)
  return { libraries, macos, unbound: unbound.length, ...(cpu === "arm64" && { signedPages: signedPages() }) }
}

function win32() {
  assert.match(headers, /format coff-x86-64/)
  assert.match(headers, new RegExp(`Export Table:.* ${ENTRY}$`, "ms"))
  const libraries = [...new Set(all(/DLL Name: (\S+)/g).map(it => it.toLowerCase()))]
  // Neither Visual C++'s runtime nor MinGW's, nor libnode.dll, which Node's own build does not have.
  assertAll("libraries", libraries, /^(api-ms-win-|(advapi|crypt|kernel|ws2_)32|bcrypt|ntdll|userenv)/)
  return { libraries }
}

console.log(name, { linux, darwin, win32 }[system]())
