import { X509Certificate } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { createSecureContext } from "node:tls";
import { limits } from "../../shared/limits.ts";
import { errorCode, errorText, fileError, IcodeError } from "../base/problem.ts";
import { isLoopback } from "./address.ts";

export interface Certificate {
  pem: { cert: string; key: string };
  /** The first name in it that another machine could use. */
  name?: string;
  covers(name: string): boolean;
}

export function loadCertificate(certPath: string, keyPath: string): Certificate {
  const pem = {
    cert: readPem(certPath, "--tls-cert", "CERTIFICATE"),
    key: readPem(keyPath, "--tls-key", "PRIVATE KEY"),
  };
  if (/^(-----BEGIN |Proc-Type: 4,)ENCRYPTED/m.test(pem.key)) {
    throw new IcodeError("bad_tls", `${keyPath} needs a passphrase. Make a copy without one with openssl pkey.`);
  }
  try {
    createSecureContext(pem);
    const certificate = new X509Certificate(pem.cert);
    const names = [...(certificate.subjectAltName ?? "").matchAll(/(?:^|, )DNS:([\w.-]+)(?=,|$)/g)];
    return {
      pem,
      name: names.map(([, name = ""]) => name).find((name) => !isLoopback(name)),
      covers: (name: string): boolean => certificate.checkHost(name) !== undefined,
    };
  } catch (error) {
    const message = errorCode(error)?.includes("KEY_VALUES_MISMATCH")
      ? `${keyPath} is not the key of ${certPath}. Give the pair that was made together.`
      : `Could not serve HTTPS with ${certPath} and ${keyPath}. Check that both are whole PEM files.`;
    throw new IcodeError("bad_tls", message, errorText(error));
  }
}

function readPem(path: string, flag: string, kind: string): string {
  let text = "";
  try {
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= limits.configFileBytes) text = readFileSync(path, "utf8");
  } catch (error) {
    throw fileError(`read ${path} for ${flag}`, error);
  }
  // OpenSSL is strict about what editors and web forms add around the lines.
  if (text.includes(`${kind}-----`)) return `${text.trim().replace(/\s*[\r\n]\s*/g, "\n")}\n`;
  throw new IcodeError("bad_tls", `${path} holds no ${kind.toLowerCase()}. Give ${flag} a PEM file that does.`);
}
