// A self-signed certificate for this machine's own addresses. Node can sign, but has no call that writes X.509.
import { generateKeyPairSync, sign, X509Certificate } from "node:crypto"

const hex = text => Buffer.from(text, "hex")

function der(tag, ...parts) {
  const body = Buffer.concat(parts)
  const size = body.length
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255]
  return Buffer.concat([Buffer.from([tag, ...length]), body])
}

const sequence = (...parts) => der(0x30, ...parts)
const oid = digits => der(0x06, hex(digits))
const time = text => der(0x17, Buffer.from(text))
const address = text => der(0x87, Buffer.from(text.split(".").map(Number)))

const VERSION_3 = der(0xa0, der(0x02, hex("02")))
const SERIAL = der(0x02, hex("01"))
const ECDSA_WITH_SHA256 = sequence(oid("2a8648ce3d040302"))
const COMMON_NAME = oid("550403")
const ALTERNATIVE_NAMES = oid("551d11")

/** `{ cert, key }` in PEM, valid for 127.0.0.1 and 0.0.0.0. */
export function selfSigned() {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" })
  const name = sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, Buffer.from("test")))))
  const validity = sequence(time("200101000000Z"), time("491231000000Z"))
  const addresses = sequence(address("127.0.0.1"), address("0.0.0.0"))
  const extensions = der(0xa3, sequence(sequence(ALTERNATIVE_NAMES, der(0x04, addresses))))
  const subjectKey = publicKey.export({ type: "spki", format: "der" })
  const content = sequence(VERSION_3, SERIAL, ECDSA_WITH_SHA256, name, validity, name, subjectKey, extensions)
  const signature = der(0x03, hex("00"), sign("sha256", content, privateKey))
  return {
    cert: new X509Certificate(sequence(content, ECDSA_WITH_SHA256, signature)).toString(),
    key: privateKey.export({ type: "pkcs8", format: "pem" }),
  }
}
