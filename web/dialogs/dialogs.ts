/** The dialogs that make links. They load when one is first asked for. */
import { addStyles } from "../chrome/element.ts";
import styles from "./dialogs.css?inline";

export { showOwnLink } from "./own-link.ts";
export { showShare } from "./share.ts";

addStyles(styles);
