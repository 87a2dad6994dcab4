/** All of `icode/extension` that is not a type. */
export class ToolError extends Error {
  override name = "ToolError";
}
