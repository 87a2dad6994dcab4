import { type Problem, toProblem } from "../../base/problem.ts";

export const problems = {
  /** What to say first, and what of the core's message should follow that. */
  retell: (_code: string, message: string): [lead: string, specifics?: string] => [message],
};

/** Without a code, it is in the interface's own words already. */
export type Told = Omit<Problem, "code"> & { code?: string };

/** A problem in the interface's language. The English, with its paths and names, then joins the detail. */
export function explain({ code = "", message, detail }: Told): { message: string; detail: string } {
  const [lead, specifics] = problems.retell(code, message);
  return { message: lead, detail: [specifics, detail?.trim()].filter(Boolean).join("\n") };
}

/** All of it as one text. */
export function inFull(problem: Told, separator = " "): string {
  const { message, detail } = explain(problem);
  return detail ? message + separator + detail : message;
}

/** For where there is no room for what the system or service said. */
export function inBrief({ code, message }: Told): string {
  return inFull({ code, message });
}

/** `inBrief`, for anything thrown. */
export function reasonOf(error: unknown): string {
  return inBrief(toProblem(error));
}
