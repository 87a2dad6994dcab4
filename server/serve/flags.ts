import type { AddressFlags } from "./address.ts";

const NAMES = {
  host: "--host",
  port: "--port",
  tlsCert: "--tls-cert",
  tlsKey: "--tls-key",
  publicUrl: "--public-url",
  basePath: "--base-path",
  allowInsecure: "--allow-insecure",
} satisfies Record<keyof AddressFlags, string>;

/** Those that were given, each as it would be typed. */
export function givenFlags(flags: AddressFlags): { key: keyof AddressFlags; words: string[] }[] {
  return (Object.keys(NAMES) as (keyof AddressFlags)[]).flatMap((key) => {
    const value = flags[key];
    if (value === undefined) return [];
    return { key, words: value === true ? [NAMES[key]] : [NAMES[key], String(value) || "/"] };
  });
}
