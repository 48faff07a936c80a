// A vitest reporter that fails the run if any test was skipped.
export default class NoSkips {
  onTestRunEnd(modules) {
    for (const module of modules) {
      // A failed hook skips its tests, and is reported already.
      if (module.state() === "failed") continue
      for (const test of module.children.allTests("skipped")) {
        console.error(`Skipped, and must run: ${module.relativeModuleId} > ${test.fullName}`)
        process.exitCode = 1
      }
    }
  }
}
