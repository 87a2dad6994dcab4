#!/usr/bin/env node
import { useCodeCache } from "../base/code-cache.ts";

useCodeCache(__dirname, /^(?:[a-z]{1,12}|--help|--version)$/.exec(process.argv[2] ?? "")?.[0] ?? "tui");
void import("./start.ts");
