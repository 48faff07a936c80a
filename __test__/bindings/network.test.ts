// The documented functions on endpoints, as a program combines them.
import { expect, test } from "vitest"
import * as native from "../../index.js"
import { thrownBy } from "../support.ts"

const { parseAddress, parseEndpoint, parseSubnet } = native

test("addresses and subnets", () => {
  const address = parseAddress("::ffff:10.1.2.3/112")
  expect(native.addressToCidr(address)).toBe("::ffff:a01:203/112")
  expect(native.subnetToString(address.subnet)).toBe("::ffff:a01:0/112")
  expect(native.isPrivateAddress(address)).toBe(true)
  expect(native.doesAddressBelongToSubnet(address, parseSubnet("10.0.0.0/8"))).toBe(false)
  expect(native.doesAddressBelongToSubnet(parseAddress("10.1.2.3"), parseSubnet("10.9.9.9/8"))).toBe(true)
  expect(thrownBy(() => parseAddress("10.0.0.1/+8")).code).toBe("INVALID_ADDRESS")
})

test("an endpoint in each of its forms", () => {
  const endpoint = parseEndpoint("HTTPS://[FD00::1]/a?b")
  expect([
    native.l3EndpointToString(endpoint),
    native.l3EndpointToCidr(endpoint),
    native.l4EndpointToString(endpoint),
    native.l4EndpointToFullString(endpoint),
    native.l7EndpointToString(endpoint),
    native.endpointToString(native.l3EndpointToL4(endpoint, 53, native.parseL4Protocol("UDP"))),
    native.endpointToString(native.l4EndpointToL7("db:80", "http", "/health")),
    native.endpointToString(native.rebaseEndpoint(endpoint, parseEndpoint("proxy:8443"))),
  ]).toEqual([
    "fd00::1",
    "fd00::1/128",
    "[fd00::1]:443",
    "tcp://[fd00::1]:443",
    "https://[fd00::1]:443/a?b",
    "[fd00::1]:53",
    "http://db:80/health",
    "https://proxy:8443/a?b",
  ])
})

test("a form above the endpoint's level is refused", () => {
  expect(thrownBy(() => native.l4EndpointToString(parseEndpoint("db"))).message).toMatch(
    /"db" is of level 3.*add a port/,
  )
})

test("lists hand back the caller's own objects", () => {
  const [first, second] = [parseEndpoint("a:1"), parseEndpoint("203.0.113.5:1")]
  const addresses = [parseAddress("10.0.0.1"), parseAddress("10.0.0.1/32")]
  expect(native.parseEndpoints([first, null, "a:1"])).toHaveLength(1)
  expect(native.parseEndpoints([first])[0]).toBe(first)
  expect(native.mergeEndpoints([first, first, second])[1]).toBe(second)
  expect(native.mergeAddresses(addresses)[0]).toBe(addresses[1])
  expect(native.getBestEndpoint([first, second])).toBe(second)
  expect(native.requireBestEndpoint([first])).toBe(first)
  expect(thrownBy(() => native.requireBestEndpoint([])).code).toBe("NO_ENDPOINT")
})

test("metadata keys need two names", () => {
  expect(native.checkEndpointMetadata(parseEndpoint("db"), ["team.tier"])).toBeUndefined()
  expect(() => native.checkEndpointMetadata(parseEndpoint("db"), ["tier"])).toThrow(/"db".*"tier"/)
  const hook = parseEndpoint("https://chat.example.com/hooks/SECRET")
  expect(() => native.checkEndpointMetadata(hook, ["tier"])).toThrow(/^endpoint "chat.example.com": /)
})
