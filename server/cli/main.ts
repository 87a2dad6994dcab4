#!/usr/bin/env node
import { Command } from "commander";
import { version } from "../../package.json";

void new Command("icode").version(version).parseAsync();
