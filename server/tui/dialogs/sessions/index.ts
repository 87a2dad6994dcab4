// One chunk, loaded when the first of these is opened.
export { sessionDiff } from "./changes.ts";
export { directoryPicker } from "./directory.ts";
export { sessionList } from "./list.ts";
export { clearQuestion, fork, titleEditor } from "./manage.ts";
export { rollbackPicker, undoQuestion } from "./rollback.ts";
