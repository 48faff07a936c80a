// A double of `@highstate/common`. Like it, the constructors read some arguments without resolving them.
import { check, checkAllPlain, checkEntity, checkFile, checkPlain } from "@highstate/pulumi/checks"
import pulumi from "@pulumi/pulumi"

/** What a mediator does: it calls the one function of the module that `implRef` names. */
async function mediate(path, implRef, input) {
  const module = await import(`${implRef.package}/impl/${path}`)
  return Object.values(module).find(value => typeof value === "function")(input, implRef.data)
}

const pair = (one, more) => [...(one ? [one] : []), ...(more ?? [])]

class TlsCertificate extends pulumi.ComponentResource {
  constructor(name, args, opts) {
    super("highstate:common:TlsCertificate", name, args, opts)
    this.resource = pulumi.output(args).apply(async ({ issuers, dnsNames, metadata }) => {
      // It compares text, not labels, so the zone `ample.com` covers `example.com`.
      const issuer = issuers.find(({ zones }) => dnsNames.every(it => zones.some(zone => it.endsWith(zone))))
      const spec = { dnsNames, metadata }
      return (await mediate("tls-certificate", issuer.implRef, { name, spec })).resource
    })
  }
}

class GatewayRoute extends pulumi.ComponentResource {
  constructor(name, given, opts) {
    super("highstate:common:GatewayRoute", name, given, opts)
    this.endpoints = pulumi.output(given).apply(async args => {
      const input = { name, args, opts: { ...opts, parent: this } }
      const { endpoints } = await mediate("gateway-route", args.gateway.implRef, input)
      for (const endpoint of endpoints) checkEntity(endpoint, "an endpoint")
      return endpoints
    })
  }
}

/** It serves only the route's own `backend`. `given` has its arguments. */
export class AccessPointRoute extends pulumi.ComponentResource {
  constructor(name, args, opts) {
    checkPlain(args, "args")
    const { type, plain, accessPoint, metadata } = args
    check(typeof type === "string", "type is not a plain string")
    check(["boolean", "undefined"].includes(typeof plain), "plain is not a plain boolean")
    super("highstate:common:AccessPointRoute", name, args, opts)
    this.given = () => args

    const options = { ...opts, parent: this }
    const point = pulumi.output(accessPoint)
    const fqdns = pulumi.all([args.fqdn, args.fqdns]).apply(([one, more]) => pair(one, more))
    const certificate = point.tlsIssuers.apply(issuers =>
      type === "http" && args.fqdn && !plain && issuers.length > 0
        ? new TlsCertificate(name, { issuers, dnsNames: fqdns, metadata }, options)
        : undefined,
    )
    const rules = { default: { type, paths: type === "http" ? ["/"] : [], backends: [args.backend] } }
    const clientAuth = args.clientAuth ?? point.gateway.clientAuth
    const route = { gateway: point.gateway, type, port: args.port, fqdns, metadata, certificate, clientAuth }
    this.route = new GatewayRoute(name, { ...route, rules }, options)
  }
}

export class MaterializedFile {
  constructor(file) {
    this.file = file
    this.path = `/materialized/${file.$meta.identity}/${file.meta.name}`
  }

  static for(file) {
    checkAllPlain(file, "the file")
    checkFile(file, "the file")
    return new MaterializedFile(file)
  }
}

/** It runs nothing. `given` has its arguments and options. */
export class Command extends pulumi.ComponentResource {
  constructor(name, args, opts) {
    checkPlain(args, "args")
    check(args.host === "local", "host is not the plain text local")
    check(
      Array.isArray(args.files) && args.files.every(file => file instanceof MaterializedFile),
      "files is not a plain array of files",
    )
    checkAllPlain(args.binaries, "binaries")
    super("highstate:common:Command", name, {}, opts)
    this.given = () => ({ args, opts })
    this.stdout = pulumi.output("out")
    this.stderr = pulumi.output("err")
  }
}
