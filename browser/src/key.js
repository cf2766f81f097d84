// The script of `play/key`, which another node's page opens in a frame.

import { lend } from "./fellows.js";

lend();
