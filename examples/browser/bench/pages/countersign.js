import { ChatClient, fetchConnection } from "countersign";

import { show } from "./show.js";

const chat = new ChatClient({ connection: fetchConnection("/agent") });
chat.subscribe(({ parts }) => show(Object(parts.at(-1)).text ?? ""));
void chat.sendMessage("Hello");
